/* NVRTC loads libnvrtc-builtins by its bare name, so it does not find the one in its own folder
   unless the loader searches there. A library that is already loaded answers to that name. */
#ifndef HOST_JIT_BUILTINS_H
#define HOST_JIT_BUILTINS_H

/* Loads the builtins that lie beside `nvrtc`, a handle from dlopen, for good. If there are none,
   NVRTC may still find them elsewhere, and says so if it does not. */
void load_builtins_beside(void *nvrtc, int major, int minor);

#endif
