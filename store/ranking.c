#include "store/ranking.h"

#include <string.h>

#include "base/grades.h"

bool ranking_text_contains(const char *text, const char *part)
{
    if (g_str_is_ascii(text ?: "") && g_str_is_ascii(part))
        return strcasestr(text ?: "", part) != NULL;
    g_autofree char *valid = g_utf8_make_valid(part, -1);
    g_autofree char *whole = g_utf8_casefold(text ?: "", -1), *piece = g_utf8_casefold(valid, -1);
    return strstr(whole, piece) != NULL;
}

static void note_failed_checks(Ranking *ranking, const json_t *result)
{
    char *names = ranking->failed_checks;
    FOR_EACH_MEMBER (name, outcome, json_object_get(result, "checks")) {
        if (g_strcmp0(json_string_value(outcome), "fail") != 0 || strstr(names, name))
            continue;
        g_strlcat(names, *names ? ", " : "", sizeof ranking->failed_checks);
        g_strlcat(names, name, sizeof ranking->failed_checks);
    }
}

/* Those belong to the forward record, which is kept apart from the backtest. */
bool result_is_scheduled(const json_t *result)
{
    return json_object_get(result, "schedule") != NULL;
}

Ranking ranking_of(const json_t *run, const char *data)
{
    Ranking ranking = {0};
    const json_t *results = json_object_get(run, "results");
    FOR_EACH_ITEM (result, results)
        if (!result_is_scheduled(result) &&
            (!data || ranking_text_contains(json_get_string(result, "data"), data)))
            ranking.result = result;
    FOR_EACH_ITEM (result, results)
        if (!result_is_scheduled(result) &&
            json_get_integer(result, "attempt") == json_get_integer(ranking.result, "attempt"))
            note_failed_checks(&ranking, result);
    ranking.grade = *ranking.failed_checks
                        ? GRADE_INVALID
                        : json_get_string(json_object_get(ranking.result, "verdict"), "grade");
    return ranking;
}
