#include "reductions/threads/tasks.h"

/* Looking first leaves the cache line of a share that has finished alone. */
static int64_t take_place(task_walk *walk, int64_t owner, int64_t count) {
    if (!walk->board)
        return walk->taken++;
    _Atomic int64_t *taken = &walk->board->shares[owner].taken;
    return atomic_load_explicit(taken, memory_order_relaxed) < count
               ? atomic_fetch_add_explicit(taken, 1, memory_order_relaxed)
               : count;
}

int64_t task_walk_next(task_walk *walk) {
    for (; walk->emptied < (walk->board ? walk->shares : 1); ++walk->emptied) {
        const int64_t owner = (walk->share + walk->emptied) % walk->shares;
        const int64_t first = share_start(walk->tasks, owner, walk->shares);
        const int64_t count = share_start(walk->tasks, owner + 1, walk->shares) - first;
        const int64_t place = take_place(walk, owner, count);
        if (place < count)
            return first + place;
    }
    return -1;
}
