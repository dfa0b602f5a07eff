/* The headers that a user's kernel is made from, embedded so that the library needs no file. */
#ifndef HOST_JIT_HEADERS_H
#define HOST_JIT_HEADERS_H

extern const int embedded_header_count;
/* The names are as #include has them. cmake/Embed.cmake defines all of these. */
extern const char *const embedded_header_names[], *const embedded_header_texts[];
extern const char embedded_headers_digest[]; /* of all the texts */

#endif
