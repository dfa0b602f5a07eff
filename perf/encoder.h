/* The encoder of examples/, with a peer's random weights of all-MiniLM-L6-v2's shape. */
#ifndef PERF_ENCODER_H
#define PERF_ENCODER_H

#include "perf/python_peer.h"

enum { ENCODER_LENGTH = 128 };

/* Checks the two sides' embeddings against each other, and reports the case. A turn has so many
   launches. */
void measure_encoder(sinter_context *ctx, python_peer *peer, int batch, int launches);

#endif
