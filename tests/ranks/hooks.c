/* All copying is in the finish halves, so a buffer that does not stay until then shows. As in MPI,
   a rank can finish once the others have started: it then does their part of the copying too. */
#include "tests/ranks/team.h"

#include <string.h>

#if SINTER_HAS_CUDA
#include <cuda_runtime_api.h>
#endif

static bool promise(member *self, bool is_kept, const char *text) {
    if (!is_kept && !self->broken_promise)
        self->broken_promise = text;
    return is_kept;
}

static bool is_device_memory(const member *self, const void *data) {
#if SINTER_HAS_CUDA
    struct cudaPointerAttributes attributes;
    return strncmp(self->team->device, "cuda", 4) == 0 &&
           cudaPointerGetAttributes(&attributes, data) == cudaSuccess &&
           attributes.type == cudaMemoryTypeDevice;
#else
    (void)self, (void)data;
    return false;
#endif
}

static void count_message(member *sender, member *receiver, size_t bytes) {
    ++sender->sent.messages;
    ++receiver->received.messages;
    sender->sent.bytes += (int64_t)bytes;
    receiver->received.bytes += (int64_t)bytes;
}

/* Waiting. The caller holds the team's lock. */

static void wake(member *other) {
    if (!other->is_asleep)
        return;
    other->is_asleep = false;
    ++other->team->awake;
    pthread_cond_signal(&other->alarm);
}

static void wake_all(team *crew) {
    FOR_EACH_MEMBER(other, crew) {
        wake(other);
    }
}

/* If the last rank that is awake stops, none is left to wake the others. */
static void stop_running(team *crew) {
    if (--crew->awake > 0)
        return;
    wake_all(crew);
    crew->is_stuck |= crew->awake > 0;
}

/* False, and a broken promise, if the wait would never end. */
static bool sleep_until_woken(member *self, const char *promised) {
    team *crew = self->team;
    self->is_asleep = !crew->is_stuck;
    if (self->is_asleep)
        stop_running(crew);
    while (self->is_asleep)
        pthread_cond_wait(&self->alarm, &crew->lock);
    return promise(self, !crew->is_stuck, promised);
}

void hooks_retire(member *self) {
    pthread_mutex_lock(&self->team->lock);
    stop_running(self->team);
    pthread_mutex_unlock(&self->team->lock);
}

/* Gathers and reductions. */

static void gather_all(team *crew, size_t bytes) {
    FOR_EACH_MEMBER(receiver, crew) {
        FOR_EACH_MEMBER(sender, crew) {
            memmove((char *)receiver->collective.result + (size_t)sender->rank * bytes,
                    sender->collective.mine, bytes);
            if (sender != receiver)
                count_message(sender, receiver, bytes);
        }
    }
}

static void merge_upward(member *lower, member *higher, size_t bytes) {
    sinter_merge_records(lower->collective.result, higher->collective.result);
    count_message(lower, higher, bytes);
}

static void copy_downward(member *lower, member *higher, size_t bytes) {
    memcpy(lower->collective.result, higher->collective.result, bytes);
    count_message(higher, lower, bytes);
}

/* Of the first `pairs` pairs of ranks, only the higher one takes part in the doubling. */
static member *doubler(team *crew, int pairs, int place) {
    return &crew->members[place < pairs ? 2 * place + 1 : place + pairs];
}

static void reduce_by_recursive_doubling(team *crew, size_t bytes) {
    const int doublers = 1 << (31 - __builtin_clz((unsigned)crew->size));
    const int pairs = crew->size - doublers;
    for (int pair = 0; pair < pairs; ++pair)
        merge_upward(&crew->members[2 * pair], &crew->members[2 * pair + 1], bytes);
    for (int distance = 1; distance < doublers; distance *= 2)
        for (int place = 0; place < doublers; ++place) {
            if (place & distance)
                continue;
            member *lower = doubler(crew, pairs, place);
            member *higher = doubler(crew, pairs, place + distance);
            merge_upward(lower, higher, bytes);
            copy_downward(lower, higher, bytes);
        }
    for (int pair = 0; pair < pairs; ++pair)
        copy_downward(&crew->members[2 * pair], &crew->members[2 * pair + 1], bytes);
}

static void complete_collective(member *self) {
    team *crew = self->team;
    const collective *own = &self->collective;
    bool all_match = true;
    FOR_EACH_MEMBER(other, crew) {
        all_match &= other->collective.started_by == own->started_by &&
                     other->collective.bytes == own->bytes &&
                     !other->collective.overlaps == !own->overlaps;
        other->collective.is_done = true;
    }
    if (!promise(self, all_match, "all ranks make the same gather or reduction"))
        crew->is_stuck = true;
    else if (own->started_by == START_GATHER)
        gather_all(crew, own->bytes);
    else
        reduce_by_recursive_doubling(crew, own->bytes);
    crew->in_collective = 0;
    wake_all(crew);
}

static int start_collective(member *self, collective started) {
    team *crew = self->team;
    if (self->failing == started.started_by ||
        !promise(self, !self->collective.started_by, "one gather or reduction at a time"))
        return 1;
    const bool is_on_host =
        !is_device_memory(self, started.mine) && !is_device_memory(self, started.result);
    pthread_mutex_lock(&crew->lock);
    promise(self, is_on_host, "gathers and reductions are in host memory");
    self->collective = started;
    if (++crew->in_collective == crew->size && started.overlaps)
        wake_all(crew);
    pthread_mutex_unlock(&crew->lock);
    return 0;
}

static int finish_collective(member *self, hook started_by, hook called) {
    team *crew = self->team;
    if (!promise(self, self->collective.started_by == started_by,
                 "only a started gather or reduction is finished"))
        return 1;
    pthread_mutex_lock(&crew->lock);
    while (!self->collective.is_done) {
        if (crew->in_collective == crew->size && !crew->is_stuck)
            complete_collective(self);
        else if (!sleep_until_woken(self, "all ranks join a gather or reduction"))
            break;
    }
    self->collective.started_by = NO_HOOK;
    const bool fails = crew->is_stuck || self->failing == called;
    pthread_mutex_unlock(&crew->lock);
    return fails;
}

static int start_gather(void *user, const void *mine, void *all, size_t bytes, int overlaps) {
    member *self = user;
    ++self->gathers;
    return start_collective(self, (collective){START_GATHER, mine, all, bytes, overlaps, false});
}

static int finish_gather(void *user) {
    return finish_collective(user, START_GATHER, FINISH_GATHER);
}

static int start_reduce(void *user, void *record, size_t bytes, int overlaps) {
    member *self = user;
    promise(self, bytes > 0 && bytes % 8 == 0 && (uintptr_t)record % 8 == 0,
            "a record is whole words, and aligned");
    ++self->reductions;
    self->overlapped_reductions += overlaps != 0;
    return start_collective(self,
                            (collective){START_REDUCE, record, record, bytes, overlaps, false});
}

static int finish_reduce(void *user) {
    return finish_collective(user, START_REDUCE, FINISH_REDUCE);
}

/* Exchanges. */

static void copy_message(member *self, member *receiver, const sinter_message *receive,
                         const sinter_message *send) {
    ++receiver->messages;
    if (!is_device_memory(self, receive->data) && !is_device_memory(self, send->data)) {
        memcpy(receive->data, send->data, send->bytes);
        return;
    }
    ++receiver->device_messages;
#if SINTER_HAS_CUDA
    promise(self,
            cudaMemcpy(receive->data, send->data, send->bytes, cudaMemcpyDefault) == cudaSuccess &&
                cudaDeviceSynchronize() == cudaSuccess,
            "a message can be copied");
#endif
}

static void deliver_if_posted(member *self, member *sender, member *receiver) {
    const sinter_message *send = sender->outbox[receiver->rank];
    const sinter_message *receive = receiver->inbox[sender->rank];
    if (!send || !receive)
        return;
    if (promise(self, send->bytes == receive->bytes, "a receive has the size of its send"))
        copy_message(self, receiver, receive, send);
    count_message(sender, receiver, send->bytes);
    sender->outbox[receiver->rank] = receiver->inbox[sender->rank] = NULL;
    --sender->undelivered;
    --receiver->undelivered;
}

static void post(member *self, const sinter_message **box, int count,
                 const sinter_message *messages) {
    for (const sinter_message *message = messages; count-- > 0; ++message) {
        const int other = message->rank;
        if (!promise(self, other >= 0 && other < self->team->size && other != self->rank,
                     "a message is for another rank") ||
            !promise(self, !box[other], "at most one message goes each way"))
            continue;
        promise(self, message->bytes > 0 && message->bytes <= INT32_MAX,
                "a message is not empty, and has under 2^31 bytes");
        box[other] = message;
        ++self->undelivered;
        if (self->team->members[other].is_exchanging)
            wake(&self->team->members[other]);
    }
}

static int start_exchange(void *user, int receive_count, const sinter_message *receives,
                          int send_count, const sinter_message *sends) {
    member *self = user;
    if (self->failing == START_EXCHANGE ||
        !promise(self, !self->is_exchanging, "one exchange at a time"))
        return 1;
    pthread_mutex_lock(&self->team->lock);
    self->is_exchanging = true;
    post(self, self->inbox, receive_count, receives);
    post(self, self->outbox, send_count, sends);
    pthread_mutex_unlock(&self->team->lock);
    return 0;
}

static int finish_exchange(void *user) {
    member *self = user;
    team *crew = self->team;
    if (!promise(self, self->is_exchanging, "only a started exchange is finished"))
        return 1;
    pthread_mutex_lock(&crew->lock);
    do
        for (int rank = 0; rank < crew->size && !crew->is_stuck; ++rank) {
            if (self->inbox[rank])
                deliver_if_posted(self, &crew->members[rank], self);
            if (self->outbox[rank])
                deliver_if_posted(self, self, &crew->members[rank]);
        }
    while (self->undelivered > 0 && sleep_until_woken(self, "every send has its receive"));
    self->is_exchanging = false;
    const bool fails = crew->is_stuck || self->failing == FINISH_EXCHANGE;
    pthread_mutex_unlock(&crew->lock);
    return fails;
}

static void release(void *user) {
    ++((member *)user)->releases;
}

sinter_ranks hooks_for(member *self) {
    sinter_ranks hooks = SINTER_RANKS_INIT;
    hooks.rank = self->rank;
    hooks.count = self->team->size;
    hooks.threads = 1;
    hooks.user = self;
    hooks.start_gather = start_gather;
    hooks.finish_gather = finish_gather;
    hooks.start_reduce = start_reduce;
    hooks.finish_reduce = finish_reduce;
    hooks.start_exchange = start_exchange;
    hooks.finish_exchange = finish_exchange;
    hooks.release = release;
    return hooks;
}
