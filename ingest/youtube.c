#include "ingest/youtube.h"

#include <string.h>

#include "base/config.h"
#include "base/http.h"
#include "base/log.h"
#include "base/message.h"
#include "base/text.h"
#include "ingest/limits.h"
#include "ingest/pattern.h"
#include "ingest/received.h"
#include "ingest/timedtext.h"
#include "ingest/youtube_link.h"
#include "ingest/youtube_tracks.h"
#include "ingest/yt_dlp.h"

#define CLIENT_VERSION "20.10.38"
#define SAVED_CAPTIONS "save the captions as .vtt or .srt, and " UPLOAD("pass that with --file")
#define OTHER_ADDRESS "set HTTPS_PROXY to leave from another address"

typedef enum {
    FAILURE_NETWORK,
    FAILURE_BLOCKED,
    FAILURE_RATE_LIMIT,
    FAILURE_CONSENT,
    FAILURE_STATUS,
    FAILURE_UNKNOWN_PAGE,
    FAILURE_OLD_CLIENT,
    FAILURE_BOT_CHECK,
    FAILURE_AGE_LIMIT,
    FAILURE_SIGN_IN,
    FAILURE_UNAVAILABLE,
    FAILURE_UNPLAYABLE,
    FAILURE_NO_CAPTIONS,
    FAILURE_TOKEN,
    FAILURE_FOREIGN_URL,
    FAILURE_BAD_CAPTIONS,
    FAILURE_EMPTY,
} Failure;

static const struct {
    ErrorCode code;
    bool yt_dlp_may_help;
    const char *cause, *advice;
} FAILURES[] = {
    [FAILURE_NETWORK] = {ERROR_UNAVAILABLE, false, "no answer from YouTube",
                         "check the network and HTTPS_PROXY"},
    [FAILURE_BLOCKED] = {ERROR_UNAVAILABLE, true,
                         "YouTube has blocked this address, as it does most cloud servers",
                         OTHER_ADDRESS},
    [FAILURE_RATE_LIMIT] = {ERROR_UNAVAILABLE, false,
                            "YouTube limits the rate of requests from here",
                            "try again in an hour"},
    [FAILURE_CONSENT] = {ERROR_UNAVAILABLE, true, "YouTube keeps asking for consent to cookies",
                         NULL},
    [FAILURE_STATUS] = {ERROR_UNAVAILABLE, true, "YouTube answered with an error",
                        "try again later"},
    [FAILURE_UNKNOWN_PAGE] =
        {ERROR_UNAVAILABLE, true,
         "YouTube's answer is not in the known form; the site may have changed", NULL},
    [FAILURE_OLD_CLIENT] = {ERROR_UNAVAILABLE, true,
                            "YouTube no longer accepts this client version",
                            "set RBI_YOUTUBE_CLIENT_VERSION to that of the current Android app"},
    [FAILURE_BOT_CHECK] = {ERROR_UNAVAILABLE, true,
                           "YouTube takes this address for a bot, and asks for a sign-in",
                           OTHER_ADDRESS},
    [FAILURE_AGE_LIMIT] = {ERROR_INPUT, true, "the video is age-restricted, and needs a sign-in",
                           NULL},
    [FAILURE_SIGN_IN] = {ERROR_INPUT, false, "the video is private, or needs a sign-in", NULL},
    [FAILURE_UNAVAILABLE] = {ERROR_INPUT, false, "the video is unavailable", "check the link"},
    [FAILURE_UNPLAYABLE] = {ERROR_INPUT, true, "YouTube refuses to play the video", NULL},
    [FAILURE_NO_CAPTIONS] = {ERROR_INPUT, false, "the video has no captions; they are turned off",
                             "describe the strategy in words"},
    [FAILURE_TOKEN] = {ERROR_UNAVAILABLE, true,
                       "YouTube wants a proof-of-origin token for these captions", NULL},
    [FAILURE_FOREIGN_URL] = {ERROR_UNAVAILABLE, false,
                             "the captions' address is not on YouTube, so it was not fetched",
                             NULL},
    [FAILURE_BAD_CAPTIONS] = {ERROR_UNAVAILABLE, true, "the captions are not in the known form",
                              NULL},
    [FAILURE_EMPTY] = {ERROR_UNAVAILABLE, true, "YouTube sent empty captions", NULL},
};

/* The first row with that status whose words are in the reason. */
static const struct {
    const char *status, *words;
    Failure failure;
} REFUSALS[] = {
    {NULL, "try again later", FAILURE_RATE_LIMIT},
    {"LOGIN_REQUIRED", "\\bbot\\b", FAILURE_BOT_CHECK},
    {NULL, "\\bage\\b|inappropriate", FAILURE_AGE_LIMIT},
    {NULL, "no longer supported|latest version|update", FAILURE_OLD_CLIENT},
    {"LOGIN_REQUIRED", "", FAILURE_SIGN_IN},
    {"ERROR", "", FAILURE_UNAVAILABLE},
    {NULL, "", FAILURE_UNPLAYABLE},
};

typedef struct {
    const char *base, *id, *watch_url, *languages;
    char *cookie; /* a whole header line */
    bool yt_dlp_may_help;
} Visit;

/* `detail` may be NULL. Returns NULL, so that a caller can `return fail(...)`. */
static void *fail(Visit *visit, Failure failure, const char *detail, GError **error)
{
    visit->yt_dlp_may_help = FAILURES[failure].yt_dlp_may_help;
    g_autoptr(GString) message = g_string_new(FAILURES[failure].cause);
    g_autofree char *shown = text_excerpt(detail ? detail : "", 200);
    if (*shown)
        g_string_append_printf(message, ": %s", shown);
    g_string_append_c(message, '\n');
    if (FAILURES[failure].advice)
        g_string_append_printf(message, "%s, or ", FAILURES[failure].advice);
    return error_null(error, FAILURES[failure].code, "%s" SAVED_CAPTIONS, message->str);
}

/* Only the watch page may redirect, as it does to the consent page. */
static GBytes *fetch(Visit *visit, const char *url, const char *body, GError **error)
{
    const char *type = body ? "Content-Type: application/json" : "Accept: */*";
    g_autoptr(HttpResponse) response = http_send(&(HttpRequest){
        .url = url,
        .headers = (const char *[]){"Accept-Language: en-US", type, visit->cookie, NULL},
        .body = body,
        .max_bytes = TEXT_LIMIT,
        .max_redirects = url == visit->watch_url ? MOST_REDIRECTS : 0,
        .timeout = DOWNLOAD_SECONDS,
        .stall_timeout = STALL_SECONDS,
    });
    g_autofree char *status = g_strdup_printf("HTTP %ld", response->status);
    if (response->end != HTTP_COMPLETE)
        return fail(visit, FAILURE_NETWORK, response->problem, error);
    if (response->status == 429)
        return fail(visit, FAILURE_BLOCKED, status, error);
    if (response->status != 200)
        return fail(visit, body && response->status == 400 ? FAILURE_OLD_CLIENT : FAILURE_STATUS,
                    status, error);
    return http_take_body(response);
}

static bool asks_for_consent(GBytes *page)
{
    return g_regex_match_simple("action=[\"']https://consent\\.youtube\\.com", bytes_text(page),
                                G_REGEX_RAW, 0);
}

static GBytes *fetch_watch_page(Visit *visit, GError **error)
{
    g_autoptr(GBytes) page = fetch(visit, visit->watch_url, NULL, error);
    if (!page || !asks_for_consent(page))
        return g_steal_pointer(&page);
    g_autofree char *value =
        pattern_find("name=\"v\"\\s+value=\"([-+." ASCII_WORD "]{1,200})\"", bytes_text(page));
    if (!value)
        return fail(visit, FAILURE_CONSENT, NULL, error);
    visit->cookie = g_strconcat("Cookie: CONSENT=YES+", value, NULL);
    g_autoptr(GBytes) again = fetch(visit, visit->watch_url, NULL, error);
    if (again && asks_for_consent(again))
        return fail(visit, FAILURE_CONSENT, NULL, error);
    return g_steal_pointer(&again);
}

static char *fetch_key(Visit *visit, GError **error)
{
    g_autoptr(GBytes) page = fetch_watch_page(visit, error);
    if (!page)
        return NULL;
    char *key =
        pattern_find("\"INNERTUBE_API_KEY\":\\s*\"([-" ASCII_WORD "]{1,200})\"", bytes_text(page));
    if (key)
        return key;
    if (strstr(bytes_text(page), "g-recaptcha"))
        return fail(visit, FAILURE_BLOCKED, "it shows a CAPTCHA", error);
    return fail(visit, FAILURE_UNKNOWN_PAGE, NULL, error);
}

static Failure classify_refusal(const char *status, const char *reason)
{
    gsize i = 0;
    while ((REFUSALS[i].status && !g_str_equal(REFUSALS[i].status, status)) ||
           !g_regex_match_simple(REFUSALS[i].words, reason, G_REGEX_CASELESS, 0))
        i++;
    return REFUSALS[i].failure;
}

/* The reason can be only "Video unavailable", with the cause in a second line. */
static char *read_reason(const json_t *playability)
{
    const json_t *screen =
        json_object_get(json_object_get(playability, "errorScreen"), "playerErrorMessageRenderer");
    const json_t *more = json_object_get(screen, "subreason");
    const char *line =
        json_get_string(more, "simpleText")
            ?: json_get_string(json_array_get(json_object_get(more, "runs"), 0), "text");
    return g_strjoin(
        ": ", json_get_string(playability, "reason") ?: json_get_string(playability, "status"),
        line, NULL);
}

static json_t *fetch_player(Visit *visit, const char *key, GError **error)
{
    g_autofree char *url = g_strconcat(visit->base, "/youtubei/v1/player?key=", key, NULL);
    g_autoptr(json_t) question = json_pack(
        "{s:{s:{s:s, s:o}}, s:s}", "context", "client", "clientName", "ANDROID", "clientVersion",
        json_clean_string(config_get("RBI_YOUTUBE_CLIENT_VERSION") ?: CLIENT_VERSION), "videoId",
        visit->id);
    g_autoptr(GBytes) body = json_to_bytes(question);
    g_autoptr(GBytes) answer = fetch(visit, url, bytes_text(body), error);
    if (!answer)
        return NULL;

    g_autoptr(json_t) player = json_from_bytes(answer, "the player", NULL);
    const json_t *playability = json_object_get(player, "playabilityStatus");
    const char *status = json_get_string(playability, "status");
    if (!status)
        return fail(visit, FAILURE_UNKNOWN_PAGE, NULL, error);
    g_autofree char *reason = read_reason(playability);
    if (!g_str_equal(status, "OK"))
        return fail(visit, classify_refusal(status, reason), reason, error);
    return g_steal_pointer(&player);
}

static bool is_same_server(GUri *a, GUri *b)
{
    return g_strcmp0(g_uri_get_host(a), g_uri_get_host(b)) == 0 &&
           g_uri_get_port(a) == g_uri_get_port(b);
}

/* The server chooses only the path and the query, so it cannot send rbi to another host. */
static char *locate_captions(Visit *visit, const json_t *track, GError **error)
{
    const GUriFlags flags = G_URI_FLAGS_ENCODED | G_URI_FLAGS_PARSE_RELAXED;
    g_autoptr(GUri) base = g_uri_parse(visit->base, flags | G_URI_FLAGS_HAS_PASSWORD, NULL);
    const char *given = json_get_string(track, "baseUrl");
    g_autoptr(GUri) uri = base && given ? g_uri_parse_relative(base, given, flags, NULL) : NULL;
    if (!uri || !(is_same_server(uri, base) || youtube_owns_host(g_uri_get_host(uri))))
        return fail(visit, FAILURE_FOREIGN_URL, NULL, error);

    g_autoptr(GString) query = g_string_new(NULL);
    g_auto(GStrv) pairs = g_strsplit(g_uri_get_query(uri) ?: "", "&", -1);
    if (g_strv_contains((const char **)pairs, "exp=xpe"))
        return fail(visit, FAILURE_TOKEN, NULL, error);
    for (char **pair = pairs; *pair; pair++)
        if (!g_str_has_prefix(*pair, "fmt="))
            g_string_append_printf(query, "%s%s", query->len ? "&" : "", *pair);
    return g_uri_join_with_user(flags, g_uri_get_scheme(base), g_uri_get_user(base),
                                g_uri_get_password(base), NULL, g_uri_get_host(base),
                                g_uri_get_port(base), g_uri_get_path(uri), query->str, NULL);
}

/* Reads them once here, while yt-dlp can still be tried and nothing has been stored. */
static GBytes *fetch_captions(Visit *visit, const json_t *track, GError **error)
{
    g_autofree char *url = locate_captions(visit, track, error);
    g_autoptr(GBytes) captions = url ? fetch(visit, url, NULL, error) : NULL;
    if (!captions)
        return NULL;
    g_autoptr(Warnings) unused = warnings_new();
    g_autofree char *text = timedtext_read(captions, unused, NULL);
    if (!text && g_bytes_get_size(captions) > 0)
        return fail(visit, FAILURE_BAD_CAPTIONS, NULL, error);
    if (!text || !*text)
        return fail(visit, FAILURE_EMPTY, NULL, error);
    return g_steal_pointer(&captions);
}

static Received *receive_directly(Visit *visit, Warnings *warnings, GError **error)
{
    g_autofree char *key = fetch_key(visit, error);
    g_autoptr(json_t) player = key ? fetch_player(visit, key, error) : NULL;
    if (!player)
        return NULL;
    if (json_array_size(youtube_list_tracks(player)) == 0)
        return fail(visit, FAILURE_NO_CAPTIONS, NULL, error);
    const json_t *track = youtube_choose_track(player, visit->languages, error);
    g_autoptr(GBytes) captions = track ? fetch_captions(visit, track, error) : NULL;
    if (!captions)
        return NULL;
    youtube_warn_of_track(player, track, visit->languages, warnings);
    const char *title = json_get_string(json_object_get(player, "videoDetails"), "title");
    return received_new(captions, "xml", title ? title : visit->id);
}

/* If yt-dlp fails too, the first cause stays the error, since it is the better explained. */
static Received *fall_back(const Visit *visit, const GError *cause, Warnings *warnings,
                           GError **error)
{
    g_autofree char *program = g_find_program_in_path("yt-dlp");
    if (!program)
        return error_null(error, cause->code,
                          "%s" AT_TERMINAL("\nrbi also tries yt-dlp, if you install it"),
                          cause->message);
    g_autofree char *first_line = g_strndup(cause->message, strcspn(cause->message, "\n"));
    log_step("ingest", "%s; trying yt-dlp", first_line);
    g_autoptr(GError) second = NULL;
    g_autoptr(GBytes) captions =
        yt_dlp_fetch(program, visit->watch_url, visit->languages ?: "en", &second);
    if (!captions) /* its words can name this machine's proxy or files */
        return error_null(error, cause->code, "%s\nyt-dlp failed too" AT_TERMINAL(": %s"),
                          cause->message, second->message);
    warnings_add(warnings, "yt_dlp",
                 "%s; the captions came from yt-dlp, and may be automatic or translated",
                 first_line);
    return received_new(captions, "vtt", visit->id);
}

Received *youtube_receive(const char *link, const char *languages, Warnings *warnings,
                          GError **error)
{
    g_autofree char *id = youtube_link_id(link, error);
    if (!id || !youtube_check_languages(languages, error))
        return NULL;
    g_autofree char *base = config_get_base_url("RBI_YOUTUBE_URL", "https://www.youtube.com");
    g_autofree char *watch_url = g_strconcat(base, "/watch?v=", id, NULL);
    Visit visit = {base, id, watch_url, languages, NULL, false};

    g_autoptr(GError) cause = NULL;
    Received *received = receive_directly(&visit, warnings, &cause);
    g_free(visit.cookie);
    if (!received && visit.yt_dlp_may_help)
        return fall_back(&visit, cause, warnings, error);
    if (!received)
        g_propagate_error(error, g_steal_pointer(&cause));
    return received;
}
