#include "web/service/service.h"

#include <malloc.h>

#include "base/config.h"
#include "base/signals.h"
#include "execute/harness/kernel_choice.h"
#include "jobs/accounts/account.h"
#include "jobs/accounts/credentials.h"
#include "jobs/queue/job.h"
#include "jobs/queue/queue.h"
#include "jobs/schedule/lost.h"
#include "jobs/upkeep/home_lock.h"
#include "pipeline/pipeline.h"
#include "pipeline/run/disk_use.h"
#include "pipeline/run/recall.h"
#include "store/store.h"
#include "web/http/deadlines.h"
#include "web/http/upload.h"
#include "web/server_log.h"
#include "web/service/server.h"
#include "web/work/child.h"
#include "web/work/scheduler.h"
#include "web/work/workers.h"

#define TICK_SECONDS 0.2
#define TICKS_BETWEEN_CHORES 150

static bool recover(GError **error)
{
    g_autoptr(json_t) runs = queue_recover(error);
    if (json_array_size(runs) > 0)
        server_log_write("recovered", json_pack("{s:O}", "runs", runs));
    if (!runs || !uploads_clear(error) || !accounts_finish_deleting(error) ||
        !recall_unlisted(NULL, error))
        return false;
    jobs_settle_lost();
    g_autoptr(json_t) lost = lost_schedules_report(error);
    FOR_EACH_ITEM (report, lost)
        server_log_write("schedule_lost", json_incref(report));
    return lost && disk_tidy(LOCAL_ACCOUNT, error);
}

static void do_chores(void)
{
    g_autoptr(GError) error = NULL;
    listing_note_interruptions();
    if (!store_change(QUERY(usage, "expire"), NULL, &error))
        server_log_error("removing what has expired", error);
}

static int wait_for_signal(void)
{
    for (guint tick = 0;; tick++) {
        if (tick % TICKS_BETWEEN_CHORES == 0)
            do_chores();
        deadlines_enforce();
        int number = signals_wait(TICK_SECONDS);
        if (number > 0)
            return number;
    }
}

static bool serve(Site *site, int worker_count, ServiceReady *ready, GError **error)
{
    double grace = 0, job_seconds = 0;
    if (!config_read("RBI_SERVE_GRACE", &grace, error) ||
        !config_read("RBI_SERVE_JOB_TIMEOUT", &job_seconds, error) ||
        !kernel_choose(server_log_write, error) || !credentials_start(error) || !recover(error) ||
        !store_change(QUERY(credentials, "set-url"), json_pack("{s:s}", "url", site->url), error))
        return false;
    g_autofree char *link = link_create(site->url, LOCAL_ACCOUNT, error);
    signals_hold();
    if (!link || !server_start(site, error))
        return false;
    server_log_write("started",
                     json_pack("{s:s, s:s, s:i, s:s}", "version", RBI_VERSION, "url", site->url,
                               "workers", worker_count, "sandbox", kernel_name(kernel_in_use())));
    workers_start(worker_count, job_seconds);
    scheduler_start(job_seconds);
    ready(site->url, link);

    int number = wait_for_signal();
    server_log_write("stopping", json_pack("{s:i}", "signal", number));
    gint64 deadline = g_get_monotonic_time() + (gint64)(grace * G_USEC_PER_SEC);
    children_end_at(deadline);
    scheduler_wind_down();
    workers_wind_down();
    server_stop(deadline);
    workers_join();
    scheduler_join();
    server_log_write("stopped", NULL);
    return true;
}

bool service_run(const SiteOptions *options, int workers, ServiceReady *ready, GError **error)
{
    /* A second server would take the first one's jobs for those of a crash. */
    g_auto(Fd) lock = home_lock("get a link to it with rbi token link, or stop it", error);
    g_autoptr(Site) site = lock >= 0 ? site_open(options, error) : NULL;
    if (!site)
        return false;
    /* With an arena for each thread, memory that one frees is of no use to the next. */
    mallopt(M_ARENA_MAX, (int)g_get_num_processors());
    store_keep_open();
    bool ok = serve(site, workers, ready, error);
    store_close();
    return ok;
}

char *service_last_url(GError **error)
{
    g_autoptr(json_t) url = store_row(QUERY(credentials, "url"), NULL, error);
    if (json_is_null(url))
        return error_null(error, ERROR_INPUT, "no server has run here\nstart one with rbi serve");
    return g_strdup(json_string_value(url));
}
