#include "market/cell.h"

#include <string.h>

#include "base/text.h"

#define NAME_LIMIT 200
#define LIST_SIZE 300

/* In bytes. DBL_MAX has 309 digits, and normalising takes time by the square of the length. */
#define LONGEST_FOLDED 400

static const char *const MISSING[] = {
    "",    "-", "--", ".",  "nan",  "-nan", "na",  "n/a",     "#n/a",    "<na>",  "null",   "none",
    "\\n", "–", "—",  "nd", "n.a.", "n.a",  "#na", "#value!", "#div/0!", "#num!", "#null!",
};

char *cell_text(const char *cell)
{
    g_autofree char *text = text_decode_part(cell);
    return text_excerpt(text, NAME_LIMIT);
}

char *cell_excerpt(const char *cell)
{
    g_autofree char *text = text_decode_part(cell);
    return text_excerpt(text, 40);
}

char *cell_list(const GPtrArray *cells)
{
    GString *list = g_string_new(NULL);
    guint shown = 0;
    for (; shown < cells->len && list->len < LIST_SIZE; shown++)
        g_string_append_printf(list, "%s%s", shown ? ", " : "",
                               SHORT(cell_text(cells->pdata[shown])));
    if (shown < cells->len)
        g_string_append_printf(list, " and %u more", cells->len - shown);
    return g_string_free(list, FALSE);
}

static gunichar plain_form(gunichar c)
{
    if (c == U'−' || c == U'–')
        return '-';
    if (c == U'’')
        return '\'';
    return g_unichar_type(c) == G_UNICODE_CURRENCY_SYMBOL ? '$' : c;
}

char *cell_fold(const char *cell)
{
    if (strnlen(cell, LONGEST_FOLDED + 1) > LONGEST_FOLDED)
        return g_strdup("");
    if (g_str_is_ascii(cell))
        return g_strstrip(g_strdup(cell));
    g_autofree char *text = text_decode_part(cell);
    g_autofree char *apart = g_utf8_normalize(text, -1, G_NORMALIZE_NFKD);
    g_autoptr(GString) plain = g_string_new(NULL);
    for (const char *at = apart; *at; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        if (!g_unichar_ismark(c) && g_unichar_type(c) != G_UNICODE_FORMAT)
            g_string_append_unichar(plain, plain_form(c));
    }
    return g_strstrip(g_utf8_normalize(plain->str, -1, G_NORMALIZE_NFC));
}

char *cell_key(const char *cell)
{
    g_autofree char *folded = cell_fold(cell);
    GString *key = g_string_new(NULL);
    for (const char *at = folded; *at; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        if (g_unichar_isalpha(c) || c == '%' || (g_unichar_isdigit(c) && key->len > 0))
            g_string_append_unichar(key, g_unichar_tolower(c));
    }
    return g_string_free(key, FALSE);
}

const GRegex *cell_pattern(const char *pattern)
{
    static GMutex lock;
    static GHashTable *compiled;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    compiled = compiled ?: g_hash_table_new(g_str_hash, g_str_equal);
    if (!g_hash_table_contains(compiled, pattern))
        g_hash_table_insert(compiled, g_strdup(pattern), g_regex_new(pattern, 0, 0, NULL));
    return g_hash_table_lookup(compiled, pattern);
}

bool cell_key_matches(const char *cell, const char *pattern)
{
    g_autofree char *key = cell_key(cell);
    return g_regex_match(cell_pattern(pattern), key, 0, NULL);
}

bool cell_parse_flag(const char *cell, double *value)
{
    static const char *const WORDS[] = {"false", "true", "no", "yes", "n", "y"};
    for (gsize i = 0; i < G_N_ELEMENTS(WORDS); i++)
        if (g_ascii_strcasecmp(cell, WORDS[i]) == 0) {
            *value = (double)(i % 2);
            return true;
        }
    return false;
}

bool cell_is_missing(const char *cell)
{
    for (gsize i = 0; i < G_N_ELEMENTS(MISSING); i++)
        if (g_ascii_strcasecmp(cell, MISSING[i]) == 0)
            return true;
    return g_ascii_strncasecmp(cell, "#n/a ", 5) == 0; /* Bloomberg adds the reason */
}
