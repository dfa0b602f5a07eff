#include "reductions/builtin/define.h"

#include "reductions/builtin/overwriting.def"
