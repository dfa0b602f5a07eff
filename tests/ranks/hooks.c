/* All copying is in the finish halves, so a buffer that does not stay until then shows. */
#include "tests/ranks/team.h"

#include <string.h>

#if SINTER_HAS_CUDA
#include <cuda_runtime_api.h>
#endif

static void promise(member *self, bool is_kept, const char *text) {
    if (!is_kept)
        self->broken_promise = text;
}

static bool is_device_memory(const member *self, const void *data) {
#if SINTER_HAS_CUDA
    struct cudaPointerAttributes attributes;
    return strcmp(self->team->device, "cuda") == 0 &&
           cudaPointerGetAttributes(&attributes, data) == cudaSuccess &&
           attributes.type == cudaMemoryTypeDevice;
#else
    (void)self, (void)data;
    return false;
#endif
}

static void deliver(member *self, const sinter_message *receive, const sinter_message *send) {
    ++self->messages;
    if (!is_device_memory(self, receive->data) && !is_device_memory(self, send->data)) {
        memcpy(receive->data, send->data, send->bytes);
        return;
    }
    ++self->device_messages;
#if SINTER_HAS_CUDA
    promise(self,
            cudaMemcpy(receive->data, send->data, send->bytes, cudaMemcpyDefault) == cudaSuccess &&
                cudaDeviceSynchronize() == cudaSuccess,
            "a message can be copied");
#endif
}

static int start_gather(void *user, const void *mine, void *all, size_t bytes, int overlaps) {
    member *self = user;
    if (self->failing == START_GATHER)
        return 1;
    promise(self, !self->is_gathering, "one gather at a time");
    promise(self, !is_device_memory(self, mine) && !is_device_memory(self, all),
            "gathers are in host memory");
    self->is_gathering = true;
    self->mine = mine;
    self->all = all;
    self->bytes = bytes;
    self->overlaps = overlaps;
    ++self->gathers;
    self->overlapped_gathers += overlaps != 0;
    return 0;
}

static int finish_gather(void *user) {
    member *self = user;
    promise(self, self->is_gathering, "only a started gather is finished");
    pthread_barrier_wait(&self->team->barrier);
    FOR_EACH_MEMBER(other, self->team) {
        const bool matches =
            other->is_gathering && other->bytes == self->bytes && other->overlaps == self->overlaps;
        promise(self, matches, "all ranks make the same gather");
        if (matches)
            memmove((char *)self->all + (size_t)other->rank * self->bytes, other->mine,
                    self->bytes);
    }
    pthread_barrier_wait(&self->team->barrier);
    self->is_gathering = false;
    return self->failing == FINISH_GATHER;
}

static int start_exchange(void *user, int receive_count, const sinter_message *receives,
                          int send_count, const sinter_message *sends) {
    member *self = user;
    if (self->failing == START_EXCHANGE)
        return 1;
    promise(self, !self->is_exchanging, "one exchange at a time");
    self->is_exchanging = true;
    self->receive_count = receive_count;
    self->receives = receives;
    self->send_count = send_count;
    self->sends = sends;
    return 0;
}

static void receive_from_sender(member *self, const sinter_message *receive) {
    const member *sender = &self->team->members[receive->rank];
    int matches = 0;
    for (int s = 0; sender->is_exchanging && s < sender->send_count; ++s)
        if (sender->sends[s].rank == self->rank && sender->sends[s].bytes == receive->bytes) {
            deliver(self, receive, &sender->sends[s]);
            ++matches;
        }
    promise(self, matches == 1 && receive->bytes > 0 && sender != self,
            "a receive has one send of its size from another rank, and is not empty");
}

/* The barrier needs every rank in every exchange, so each must have a neighbour. */
static int finish_exchange(void *user) {
    member *self = user;
    promise(self, self->is_exchanging, "only a started exchange is finished");
    pthread_barrier_wait(&self->team->barrier);
    for (int r = 0; r < self->receive_count; ++r)
        receive_from_sender(self, &self->receives[r]);
    pthread_barrier_wait(&self->team->barrier);
    self->is_exchanging = false;
    return self->failing == FINISH_EXCHANGE;
}

static void release(void *user) {
    ++((member *)user)->releases;
}

sinter_ranks hooks_for(member *self) {
    sinter_ranks hooks = SINTER_RANKS_INIT;
    hooks.rank = self->rank;
    hooks.count = TEAM_SIZE;
    hooks.threads = 1;
    hooks.user = self;
    hooks.start_gather = start_gather;
    hooks.finish_gather = finish_gather;
    hooks.start_exchange = start_exchange;
    hooks.finish_exchange = finish_exchange;
    hooks.release = release;
    return hooks;
}
