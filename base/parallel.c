#include "base/parallel.h"

/* A thread takes about a tenth of this to start and to join. */
#define NANOSECONDS_FOR_A_THREAD 1e6

typedef struct {
    ParallelPart part;
    gsize first, end;
    void *user;
    GThread *thread;
} Share;

static void *do_share(void *data)
{
    const Share *share = data;
    share->part(share->first, share->end, share->user);
    return NULL;
}

void parallel_for(gsize count, double nanoseconds, ParallelPart part, void *user)
{
    double worth = 1 + (double)count * nanoseconds / NANOSECONDS_FOR_A_THREAD;
    gsize cores = (gsize)MIN(worth, (double)MIN(g_get_num_processors(), count));
    g_autofree Share *shares = g_new(Share, cores);
    for (gsize i = 0; i < cores; i++) {
        shares[i] = (Share){part, count * i / cores, count * (i + 1) / cores, .user = user};
        if (i + 1 < cores)
            shares[i].thread = g_thread_try_new("share", do_share, &shares[i], NULL);
        if (!shares[i].thread)
            do_share(&shares[i]);
    }
    for (gsize i = 0; i < cores; i++)
        if (shares[i].thread)
            g_thread_join(shares[i].thread);
}
