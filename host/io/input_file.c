#include "host/io/input_file.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#if SINTER_HAS_ZLIB
#include <zlib.h>

/* zlib reads the descriptor, so it would miss what the program left in standard input's buffer. */
static bool has_buffered_bytes(const FILE *stream) {
    return stream->_IO_read_ptr < stream->_IO_read_end;
}

static bool open_zlib(input_file *input) {
    if (has_buffered_bytes(input->stream))
        return true;
    const int descriptor = fcntl(fileno(input->stream), F_DUPFD_CLOEXEC, 0);
    if (descriptor < 0)
        return false;
    input->zlib = gzdopen(descriptor, "r");
    if (!input->zlib)
        close(descriptor);
    return input->zlib != NULL;
}

static int zlib_status(const input_file *input) {
    int status = Z_OK;
    gzerror(input->zlib, &status);
    return status;
}

static size_t load_with_zlib(input_file *input) {
    int count = gzread(input->zlib, input->block, sizeof input->block);
    /* zlib overlooks a cut just after a full block, until it is asked to look again. */
    if (count == 0 && input->is_gzip && zlib_status(input) == Z_OK) {
        gzclearerr(input->zlib);
        count = gzread(input->zlib, input->block, sizeof input->block);
    }
    if (count > 0)
        input->is_gzip = !gzdirect(input->zlib);
    else if (zlib_status(input) == Z_BUF_ERROR)
        input->damage = "the gzip data is cut short: copy or download the file again";
    else if (zlib_status(input) == Z_DATA_ERROR)
        input->damage = "the gzip data is corrupt: copy or download the file again";
    else if (count < 0)
        input->error = errno;
    return count > 0 ? (size_t)count : 0;
}
#else
#define open_zlib(input) true
#define load_with_zlib(input) 0
#define gzclose(zlib) (void)(zlib)
#endif

static size_t load_with_stdio(input_file *input) {
    const size_t count = fread(input->block, 1, sizeof input->block, input->stream);
    if (!ferror(input->stream))
        return count;
    input->error = errno ? errno : EIO;
    return 0;
}

static int64_t bytes_to_end(FILE *stream) {
    struct stat info;
    if (fstat(fileno(stream), &info) != 0 || !S_ISREG(info.st_mode))
        return -1;
    const off_t position = ftello(stream);
    return position < 0 ? -1 : info.st_size - position;
}

bool input_file_open(const char *path, input_file *input) {
    *input = (input_file){.stream = strcmp(path, "-") == 0 ? stdin : fopen(path, "re")};
    if (!input->stream)
        return false;
    input->unloaded = bytes_to_end(input->stream);
    return open_zlib(input);
}

void input_file_close(input_file *input) {
    if (input->zlib)
        gzclose(input->zlib);
    if (input->stream && input->stream != stdin)
        fclose(input->stream);
}

bool input_file_load(input_file *input) {
    if (input->error || input->damage)
        return false;
    input->next = 0;
    input->end = input->zlib ? load_with_zlib(input) : load_with_stdio(input);
    input->unloaded -= (int64_t)input->end;
    return input->end > 0;
}

int64_t input_file_bytes_left(const input_file *input) {
    if (input->is_gzip || input->unloaded < 0)
        return -1;
    return input->unloaded + (int64_t)(input->end - input->next);
}
