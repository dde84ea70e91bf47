#include "base/text.h"
#include "execute/remote/message.h"
#include "market/snapshot.h"

static const char *const DETAILS[] = {
    [DETAIL_LEDGER] = "ledger", [DETAIL_ORDERS] = "orders", [DETAIL_ALL] = "all", NULL};
static const char *const ENGINES[] = {
    [ENGINE_NATIVE] = "native", [ENGINE_REFERENCE] = "reference", NULL};
static const char *const FUTURES[] = {[FUTURE_NONE] = "none",
                                      [FUTURE_MIRRORED] = "mirrored",
                                      [FUTURE_FLAT] = "flat",
                                      [FUTURE_BOOM] = "boom",
                                      [FUTURE_CRASH] = "crash",
                                      [FUTURE_DELISTED] = "delisted",
                                      NULL};

static json_t *write_variation(const Variation *variation)
{
    return json_pack("{s:O*, s:I, s:I, s:s, s:O*}", "params", variation->params, "last_bar",
                     (json_int_t)variation->last_bar, "real_bars", (json_int_t)variation->real_bars,
                     "future", FUTURES[variation->future], "planted", variation->planted);
}

GBytes *job_request_write(const BacktestJob *job, const Variation *variation,
                          const char *bars_sha256, GError **error)
{
    g_autoptr(GString) message = message_start(json_pack(
        "{s:i, s:s, s:s, s:s*, s:O, s:O, s:s, s:s, s:o, s:o*}", "protocol", REMOTE_PROTOCOL, "code",
        job->code, "bars_sha256", bars_sha256, "strategy", job->strategy, "settings", job->settings,
        "params", job->params, "detail", DETAILS[job->detail], "engine", ENGINES[job->engine],
        "limits", limits_to_json(&job->limits), "variation",
        variation ? write_variation(variation) : NULL));
    if (!message || message->len > LARGEST_HEADER)
        return error_null(error, ERROR_INPUT,
                          "the code is not UTF-8, or with its parameters is over %zu MiB\n"
                          "save it as UTF-8 text, or shorten it",
                          LARGEST_HEADER / MIB);
    return g_string_free_to_bytes(g_steal_pointer(&message));
}

static bool malformed(const char *what, GError **error)
{
    return error_set(error, ERROR_INPUT,
                     "the request is not a backtest: %s\nsend it with the same version of rbi",
                     EXCERPT(what, 200));
}

static bool find_word(const char *const *words, const char *word, unsigned *index, GError **error)
{
    for (*index = 0; words[*index]; (*index)++)
        if (g_str_equal(words[*index], word))
            return true;
    g_autofree char *what = g_strconcat("an unknown word, ", word, NULL);
    return malformed(what, error);
}

static bool read_variation(json_t *object, Variation *variation, GError **error)
{
    json_int_t last_bar, real_bars;
    const char *future;
    json_error_t fault;
    if (json_unpack_ex(object, &fault, JSON_STRICT, "{s?o, s:I, s:I, s:s, s?o}", "params",
                       &variation->params, "last_bar", &last_bar, "real_bars", &real_bars, "future",
                       &future, "planted", &variation->planted) != 0)
        return malformed(fault.text, error);
    if (!find_word(FUTURES, future, &variation->future, error))
        return false;
    variation->last_bar = (gsize)last_bar;
    variation->real_bars = (gsize)real_bars;
    bool is_cut = real_bars != 0 || variation->future != FUTURE_NONE;
    return (last_bar >= 0 && (!is_cut || real_bars >= 2) &&
            (!variation->planted || json_is_array(variation->planted)) &&
            (!variation->params || json_is_object(variation->params))) ||
           malformed("its variation is out of range", error);
}

static bool read_job(JobRequest *job_request, GError **error)
{
    BacktestJob *job = &job_request->job;
    json_t *limits, *variation = NULL;
    const char *detail, *engine;
    json_error_t fault;
    if (json_unpack_ex(job_request->header, &fault, JSON_STRICT,
                       "{s:i, s:s, s:s, s?s, s:o, s:o, s:s, s:s, s:o, s?o}", "protocol", &(int){0},
                       "code", &job->code, "bars_sha256", &job->bars_sha256, "strategy",
                       &job->strategy, "settings", &job->settings, "params", &job->params, "detail",
                       &detail, "engine", &engine, "limits", &limits, "variation", &variation) != 0)
        return malformed(fault.text, error);
    if (!snapshot_is_hash(job->bars_sha256))
        return malformed("bars_sha256 is not a hash", error);
    if (!json_is_object(job->settings) || !json_is_object(job->params))
        return malformed("settings and params must be objects", error);
    if (!limits_from_json(limits, &job->limits))
        return malformed("a limit is missing or out of range", error);
    job_request->variation = variation ? g_new0(Variation, 1) : NULL;
    return find_word(DETAILS, detail, &job->detail, error) &&
           find_word(ENGINES, engine, &job->engine, error) &&
           (!variation || read_variation(variation, job_request->variation, error));
}

JobRequest *job_request_read(GBytes *message, GError **error)
{
    gsize rest = 0, size = g_bytes_get_size(message);
    g_autoptr(JobRequest) job_request = g_new0(JobRequest, 1);
    job_request->header = message_read_header(message, &rest);
    if (!job_request->header)
        return (malformed("it does not start with a line of JSON", error), NULL);
    if (json_get_integer(job_request->header, "protocol") != REMOTE_PROTOCOL)
        return (malformed("its protocol is not " G_STRINGIFY(REMOTE_PROTOCOL), error), NULL);
    job_request->bars = rest < size ? g_bytes_new_from_bytes(message, rest, size - rest) : NULL;
    return read_job(job_request, error) ? g_steal_pointer(&job_request) : NULL;
}

void job_request_free(JobRequest *job_request)
{
    g_free(job_request->variation);
    g_clear_pointer(&job_request->bars, g_bytes_unref);
    json_decref(job_request->header);
    g_free(job_request);
}
