/* Where backtests run, as RBI_QUEUE and RBI_EXECUTOR say. base/variables.c lists the rest. */
#pragma once

#include "execute/remote/redis_place.h"

typedef void OperatorLog(const char *doing, const GError *error);

typedef struct {
    RedisPlace *redis;  /* NULL unless backtests go through Redis */
    char *executor;     /* its URL, without a final slash; or NULL */
    const char *secret; /* the executor's */
    double wait;        /* for Redis, a worker or the executor to be there, in seconds */
    double lease;       /* the silence after which a worker or a caller is taken for dead */
    int attempts;       /* at a backtest whose worker keeps dying */
    OperatorLog *log;   /* only in a server */
} RemoteSettings;

static inline int remote_lease_ms(const RemoteSettings *settings)
{
    return (int)(settings->lease * 1000);
}

bool remote_is_set(void);

/* Call it from the main thread. Free with remote_settings_free(). */
RemoteSettings *remote_settings_read(GError **error);

void remote_settings_free(RemoteSettings *settings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RemoteSettings, remote_settings_free)

/* Fails as remote_settings_read() would. */
bool remote_settings_check(GError **error);

/* For a server, whose jobs have their own time limit, and whose clients are not its operator. Its
 * jobs then outlast wrong credentials too, by default for ever, and tell the cause to `log` alone.
 */
void remote_be_patient(OperatorLog *log);

/* Returns RBI_EXECUTOR_SECRET, borrowed, if it is good enough. */
const char *remote_executor_secret(GError **error);
