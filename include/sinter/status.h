/* Status codes, error messages and the version. */
#ifndef SINTER_STATUS_H
#define SINTER_STATUS_H

#define SINTER_VERSION_MAJOR 0
#define SINTER_VERSION_MINOR 2
#define SINTER_VERSION_PATCH 0

#ifdef __cplusplus
#define SINTER_API extern "C" __attribute__((visibility("default")))
#else
#define SINTER_API extern __attribute__((visibility("default")))
#endif

/* A refused call has changed nothing, and its context still works. Only SINTER_DEVICE_ERROR can
   leave a context unusable. */
typedef enum sinter_status {
    SINTER_OK = 0,
    SINTER_INVALID_ARGUMENT = 1,
    SINTER_OUT_OF_MEMORY = 2,
    SINTER_NO_DEVICE = 3,      /* the GPU that was asked for is missing or unusable */
    SINTER_DEVICE_ERROR = 4,   /* CUDA failed, perhaps in earlier work on the stream */
    SINTER_IO_ERROR = 5,       /* a file could not be opened, read or written */
    SINTER_BAD_FILE = 6,       /* a file's content is wrong */
    SINTER_COMPILE_ERROR = 7,  /* a functor's text does not compile for the GPU */
    SINTER_NO_COMPILER = 8,    /* NVRTC is missing, or does not know the GPU */
    SINTER_CALLBACK_ERROR = 9, /* a callback returned nonzero */
    SINTER_RANK_ERROR = 10,    /* ranks could not talk, or their calls differ */
    SINTER_NOT_CONVERGED = 11, /* a solve missed its tolerance; x and its report are filled in */
    SINTER_BAD_INDEX = 12 /* an earlier gather met an index out of range; this call did its work */
} sinter_status;

/* This thread's latest failure: the call, the argument and the values. "" before the first one.
   The text stays until this thread's next failure. */
SINTER_API const char *sinter_last_error(void);

/* Makes `message` this thread's latest failure, and returns `status`. It gives a cause to the
   failure of your own callback, or to one that you hand to sinter_agree. */
SINTER_API sinter_status sinter_fail(sinter_status status, const char *message);

/* The enumerator's name, such as "SINTER_OK". */
SINTER_API const char *sinter_status_name(sinter_status status);

/* The loaded library's version, as "major.minor.patch". */
SINTER_API const char *sinter_version(void);

#endif
