#include "base/message.h"

#include <string.h>

#include "base/settings.h"
#include "base/text.h"

/* Text is at the even places, and the name of a mark at the odd ones. */
static GStrv split_at_marks(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GStrv pieces = g_regex_split_simple("\033_([a-z_]{1,20})\a", valid, 0, 0);
    for (gsize i = 0; pieces[i]; i++) {
        g_autofree char *raw = pieces[i];
        pieces[i] = text_clean(raw, -1);
    }
    return pieces;
}

char *message_clean(const char *text)
{
    g_auto(GStrv) pieces = split_at_marks(text);
    GString *clean = g_string_new(NULL);
    for (gsize i = 0; pieces[i]; i++)
        g_string_append_printf(clean, i % 2 ? MARK("%s") : "%s", pieces[i]);
    return g_string_free(clean, FALSE);
}

char *message_excerpt(const char *text, glong characters)
{
    g_autofree char *whole = text_clean(text, -1), *line = text_excerpt(text, characters);
    return g_str_equal(whole, line) ? message_clean(text) : g_steal_pointer(&line);
}

static void add_to_mention(json_t *mention, const char *mark, const char *text)
{
    json_object_set_new(mention, "text",
                        json_sprintf("%s%s", json_get_string(mention, "text") ?: "", text));
    g_autofree char *word = g_strstrip(g_strdup(text));
    const Setting *setting = g_str_equal(mark, "setting") ? setting_find(word) : NULL;
    if (g_str_equal(mark, "setting") || g_str_equal(mark, "value"))
        json_object_set_new(mention, mark, json_string(setting ? setting->name : word));
    else
        json_object_set_new(mention, "action", json_string(mark));
}

static json_t *list_parts(const char *text)
{
    g_auto(GStrv) pieces = split_at_marks(text);
    json_t *parts = json_array(), *mention = NULL;
    for (gsize i = 0, count = g_strv_length(pieces); i < count; i += 2) {
        const char *mark = i ? pieces[i - 1] : "end";
        if (g_str_equal(mark, "end"))
            mention = NULL;
        else if (!mention)
            json_array_append_new(parts, mention = json_pack("{s:s}", "action", "name"));
        if (mention)
            add_to_mention(mention, mark, pieces[i]);
        else if (*pieces[i])
            json_array_append_new(parts, json_string(pieces[i]));
    }
    return parts;
}

json_t *message_put(json_t *object, const char *text)
{
    json_object_set_new(object, "message", json_clean_string(text));
    if (!strstr(text, MARK("end")))
        return object;
    /* The first mention that asks for something, or else the first that names a setting. */
    json_t *parts = list_parts(text), *advice = NULL;
    FOR_EACH_ITEM (part, parts) {
        if (!json_is_object(part) || json_says(part, "action", "terminal"))
            continue;
        if (!advice || (json_says(advice, "action", "name") && !json_says(part, "action", "name")))
            advice = part;
    }
    json_object_set(object, "action", json_object_get(advice, "action"));
    json_object_set(object, "setting", json_object_get(advice, "setting"));
    json_object_set_new(object, "parts", parts);
    return object;
}
