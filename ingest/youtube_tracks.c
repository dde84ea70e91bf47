#include "ingest/youtube_tracks.h"

#include <string.h>

#include "base/message.h"
#include "base/text.h"

#define CODE "[A-Za-z]{2,3}(-[A-Za-z0-9]{2,8}){0,2}"

bool youtube_check_languages(const char *languages, GError **error)
{
    if (!languages ||
        g_regex_match_simple("^" CODE "(," CODE "){0,9}\\z", languages, G_REGEX_RAW, 0))
        return true;
    return error_set(
        error, ERROR_INPUT,
        "\"%s\" is not a language code\ngive one or more, as in " SETTING_AS("language", "de,en"),
        EXCERPT(languages, 40));
}

static const char *get_language(const json_t *track)
{
    return json_get_string(track, "languageCode") ?: "";
}

static bool is_automatic(const json_t *track)
{
    return json_says(track, "kind", "asr");
}

/* "en" takes in "en-GB". */
static bool is_in(const json_t *track, const char *language)
{
    const char *own = get_language(track);
    gsize length = strlen(language);
    return g_ascii_strncasecmp(own, language, length) == 0 && (!own[length] || own[length] == '-');
}

static const json_t *find_best(const json_t *tracks, const char *language)
{
    const json_t *best = NULL;
    int best_rank = 0;
    FOR_EACH_ITEM (track, tracks) {
        bool is_exact = g_ascii_strcasecmp(get_language(track), language) == 0;
        int rank = is_in(track, language) ? 1 + is_exact + 2 * !is_automatic(track) : 0;
        if (rank > best_rank) {
            best = track;
            best_rank = rank;
        }
    }
    return best;
}

/* Automatic captions are made only in the language that is spoken. */
static const char *find_spoken_language(const json_t *tracks)
{
    FOR_EACH_ITEM (track, tracks)
        if (is_automatic(track))
            return get_language(track);
    return get_language(json_array_get(tracks, 0));
}

static char *list_languages(const json_t *tracks)
{
    g_autoptr(GString) list = g_string_new(NULL);
    FOR_EACH_ITEM (track, tracks) {
        g_string_append_printf(list, "%s%s%s", track_index ? ", " : "", get_language(track),
                               is_automatic(track) ? " (automatic)" : "");
    }
    return text_excerpt(list->str, 300);
}

const json_t *youtube_choose_track(const json_t *tracks, const char *languages, GError **error)
{
    if (!languages)
        return find_best(tracks, "en") ?: find_best(tracks, find_spoken_language(tracks));
    g_auto(GStrv) wanted = g_strsplit(languages, ",", -1);
    for (char **language = wanted; *language; language++) {
        const json_t *track = find_best(tracks, *language);
        if (track)
            return track;
    }
    g_autofree char *offered = list_languages(tracks);
    return error_null(error, ERROR_INPUT,
                      "the video has no captions in %s\n" PASS("language") " with one of: %s",
                      languages, offered);
}

void youtube_warn_of_track(const json_t *track, const char *languages, Warnings *warnings)
{
    if (!languages && !is_in(track, "en"))
        warnings_add(warnings, "language",
                     "the video has no English captions; those in %s were read",
                     EXCERPT(get_language(track), 20));
    if (is_automatic(track))
        warnings_add(warnings, "automatic_captions",
                     "the captions are automatic, so numbers and names may be misheard");
}
