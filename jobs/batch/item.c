#include "jobs/batch/item.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/http.h"
#include "base/text.h"
#include "ingest/download.h"
#include "ingest/pattern.h"
#include "ingest/youtube_link.h"
#include "pipeline/run/notebook.h"

#define NAME_CHARACTERS 200
#define SOURCE_EXTENSIONS                                                                          \
    "pdf|py|ipynb|txt|text|md|markdown|mdown|mkd|pine|pinescript|vtt|srt|sbv|html|htm|xhtml"

#define SPACE "[\\s\\p{Z}\\x{200b}\\x{feff}]"
#define BULLET "^(?:[-*+•]|\\d{1,5}[.)]) +"
#define YOUTUBE_HOST "(?i)^(?:https?://)?(?:[\\w-]+\\.)*(youtu\\.be|youtube(?:-nocookie)?\\.com)/"
#define ARXIV_ID                                                                                   \
    "(?i)^(?:https?://)?[\\w.]*?(?:arxiv\\.org/\\w+/|doi\\.org/10\\.48550/"                        \
    "arxiv\\.|arxiv:)([^?#]+?)(?:\\.pdf)?/?(?:[?#].*)?$"

#define CHECK_PATH "check the path, which starts from the list's folder"
#define RENAME                                                                                     \
    "if it is one, end its name in .pdf, .html, .txt, .md, .pine, .vtt, .srt, .py or .ipynb"
#define OR_IDEA "\nif it is an idea, write it as a sentence that ends in a full stop"

/* Words that fit one of these are not sent to the model, which would be paid to find a strategy in
 * a file's name. The first that fits gives the message. */
static const struct {
    const char *pattern, *cause, *advice;
} NOT_IDEAS[] = {
    {"^(?=(?:\\S+ ){0,7}\\S+$).*(?:://|\\bwww\\.|youtu\\.?be\\S*/)",
     "this is neither a whole link nor an idea",
     "put the link alone on its line, with its https://, and any note after a #"},
    {"^(?:\\.{0,2}[/\\\\]|~/|[A-Za-z]:[/\\\\])", "there is no such file", CHECK_PATH},
    {"(?i)\\S\\.(?:" SOURCE_EXTENSIONS ")$", "there is no such file", CHECK_PATH},
    {"\\S\\.[a-z][a-z0-9]{0,4}$", "there is no such file", CHECK_PATH OR_IDEA},
    {"(?i)^(?=(?:\\S+ ){0,7}\\S+$).*\\S\\.(?:" SOURCE_EXTENSIONS ")\\b", "there is no such file",
     "put the path alone on its line, and any note after a #"},
    /* These scripts have no spaces between words. */
    {"^(?!.*[\\p{Han}\\p{Hiragana}\\p{Katakana}\\p{Thai}]{2})\\S+$",
     "there is no such file, and one word is too few for an idea", CHECK_PATH OR_IDEA},
    {"^\\PL*$", "this has no words, so it is not an idea", "remove the line, or start it with #"},
};

static const char *const QUOTES[][2] = {{"\"", "\""}, {"'", "'"}, {"“", "”"},
                                        {"‘", "’"},   {"`", "`"}, {"<", ">"}};

/* Each pattern is compiled once, as a list is read again and again while it is watched. */
static const GRegex *compiled(const char *pattern)
{
    static GHashTable *known;
    known = known ?: g_hash_table_new(g_str_hash, g_str_equal);
    if (!g_hash_table_contains(known, pattern))
        g_hash_table_insert(known, (char *)pattern, g_regex_new(pattern, 0, 0, NULL));
    return g_hash_table_lookup(known, pattern);
}

static bool fits(const char *pattern, const char *text)
{
    return g_regex_match(compiled(pattern), text, 0, NULL);
}

static char *replace(const char *pattern, const char *text, const char *with)
{
    return g_regex_replace_literal(compiled(pattern), text, -1, 0, with, 0, NULL);
}

bool name_is_of_source(const char *name)
{
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    return fits("(?i)\\.(?:" SOURCE_EXTENSIONS ")$", valid);
}

/* Paths and links differ at their ends, and ideas at their starts. */
char *name_shorten(const char *name, glong characters)
{
    g_autofree char *clean = text_excerpt(name, NAME_CHARACTERS);
    glong excess = g_utf8_strlen(clean, -1) - characters;
    if (excess <= 0 || (strchr(clean, ' ') && !name_is_of_source(clean)))
        return text_excerpt(clean, characters);
    return g_strconcat("…", g_utf8_offset_to_pointer(clean, excess + 1), NULL);
}

void item_set_key(json_t *item, const void *content, gsize size)
{
    g_autofree char *hash = sha256_hex(content, size);
    json_object_set_new(item, "key", json_sprintf("%s:%s", json_get_string(item, "kind"), hash));
}

void item_set_problem(json_t *item, const char *message)
{
    json_object_set_new(item, "problem", json_clean_string(message));
}

static json_t *new_item(const char *kind, const char *location, const char *name)
{
    g_autofree char *shown = text_excerpt(name, NAME_CHARACTERS);
    return json_pack("{s:s*, s:s*, s:s}", "kind", kind, "location", location, "name", shown);
}

static json_t *refuse(const char *name, const char *cause, const char *advice)
{
    json_t *item = new_item(NULL, NULL, name);
    g_autofree char *message = g_strjoin("\n", cause, advice, NULL);
    item_set_problem(item, message);
    return item;
}

json_t *item_of_file(const char *path, const char *name)
{
    if (!g_utf8_validate(path, -1, NULL))
        return refuse(name, "the file's path is not UTF-8", "rename it");
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return refuse(name, "this is a folder", "list its files, or give it to rbi batch itself");
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return refuse(name, "this is not an ordinary file", "save it as one, and name that");
    /* A list or a link may be someone else's, and what it names goes to the model's provider. */
    if (!name_is_of_source(path))
        return refuse(
            name,
            "this is not named as a PDF, a page, a text, captions or code, so it was not read",
            RENAME);
    g_autofree char *target = realpath(path, NULL);
    if (target && !name_is_of_source(target))
        return refuse(name,
                      "this links to a file that is not named as a source, so it was not read",
                      "if it is one, put a copy in the link's place");
    return new_item(name_is_of_code(path) ? "code" : "file", path, name);
}

static json_t *item_of_link(const char *link)
{
    g_autofree char *bare = http_url_without_credentials(link);
    bool is_video = fits(YOUTUBE_HOST, bare);
    if (!is_video && !download_is_link(link))
        return NULL;
    if (strchr(link, ' ') && (is_video || !fits("(?i)^(?!.*://.*://)(?!.*\\.pdf ).*\\.pdf$", link)))
        return refuse(bare, "words follow the link",
                      "put the link alone on its line, and any note after a #");

    json_t *item = new_item(is_video ? "youtube" : "pdf", link, bare);
    g_autoptr(GError) error = NULL;
    g_autofree char *id = is_video ? youtube_link_id(link, &error) : pattern_find(ARXIV_ID, bare);
    if (error)
        item_set_problem(item, error->message);
    else
        item_set_key(item, id ?: bare, strcspn(id ?: bare, "#"));
    /* Only now, since the stored key of any such link starts with "pdf". */
    if (!is_video && !download_names_pdf(link))
        json_object_set_new(item, "kind", json_string("url"));
    return item;
}

static char *resolve(const char *path, const char *folder)
{
    if (g_str_has_prefix(path, "~/"))
        return g_build_filename(g_get_home_dir(), path + 2, NULL);
    return g_filename_from_uri(path, NULL, NULL) ?: g_canonicalize_filename(path, folder);
}

/* A list that ls or find made elsewhere has paths from the working directory. */
static json_t *item_of_path(const char *written, const char *folder)
{
    g_autofree char *unescaped = replace("\\\\ ", written, " ");
    const char *const spellings[] = {written, g_strdelimit(unescaped, "\\", '/')};
    const char *const starts[] = {folder, NULL};
    for (gsize start = 0; start < G_N_ELEMENTS(starts); start++)
        for (gsize i = 0; i < G_N_ELEMENTS(spellings); i++) {
            g_autofree char *path = resolve(spellings[i], starts[start]);
            if (g_file_test(path, G_FILE_TEST_EXISTS))
                return item_of_file(path, written);
        }
    return NULL;
}

/* The name of a file without its extension, or of a missing one in a folder that is there. */
static bool is_near_a_file(const char *words, const char *folder)
{
    g_autofree char *path = resolve(words, folder), *pdf = g_strconcat(path, ".pdf", NULL);
    g_autofree char *head = g_strndup(words, strcspn(words, "/\\")), *top = resolve(head, folder);
    return g_file_test(pdf, G_FILE_TEST_EXISTS) ||
           (!g_str_has_suffix(words, ".") && g_file_test(top, G_FILE_TEST_IS_DIR));
}

static json_t *item_of_words(const char *line, const char *folder)
{
    g_autofree char *spaced = replace(SPACE "+", line, " ");
    g_autofree char *words = g_utf8_normalize(spaced, -1, G_NORMALIZE_NFC);
    g_autofree char *head = replace(" #.*", words, "");
    for (gsize i = 0; i < G_N_ELEMENTS(NOT_IDEAS); i++)
        if (fits(NOT_IDEAS[i].pattern, head))
            return refuse(words, NOT_IDEAS[i].cause, NOT_IDEAS[i].advice);
    if (is_near_a_file(head, folder))
        return refuse(words, "there is no such file", CHECK_PATH OR_IDEA);
    json_t *item = new_item("text", words, words);
    item_set_key(item, words, strlen(words));
    return item;
}

/* A spreadsheet doubles the quotes inside a cell that it quotes. */
static char *unquote(const char *text)
{
    for (gsize i = 0; i < G_N_ELEMENTS(QUOTES); i++) {
        const char *open = QUOTES[i][0], *close = QUOTES[i][1];
        if (strlen(text) < strlen(open) + strlen(close) || !g_str_has_prefix(text, open) ||
            !g_str_has_suffix(text, close))
            continue;
        g_autofree char *inner =
            g_strndup(text + strlen(open), strlen(text) - strlen(open) - strlen(close));
        g_autofree char *unpaired = replace("\"\"", inner, "");
        if (!strstr(unpaired, close))
            return g_strstrip(replace("\"\"", inner, "\""));
    }
    return g_strdup(text);
}

json_t *item_of_line(const char *line, const char *folder)
{
    if (strlen(line) > LONGEST_LINE)
        return refuse(line,
                      "the line is longer than the limit of " G_STRINGIFY(LONGEST_LINE) " bytes",
                      "save it as a .txt file, and name that");
    /* ls and grep add colours, and Windows puts a direction mark before a path that it copies. */
    g_autofree char *clean = text_clean(line, -1);
    g_autofree char *trimmed = replace("^" SPACE "++|(?<!" SPACE ")" SPACE "++$", clean, "");
    g_autofree char *unlisted = replace(BULLET, trimmed, ""), *whole = unquote(unlisted);
    if (!*whole || *whole == '#')
        return NULL;
    g_autofree char *unnoted = replace("[ \\t]+#.*", unlisted, ""), *bare = unquote(unnoted);

    /* A file's name may itself start with a number, or hold a #. */
    const char *const readings[] = {trimmed, whole, bare};
    for (gsize i = 0; i < G_N_ELEMENTS(readings); i++) {
        bool is_new = *readings[i] && (i == 0 || !g_str_equal(readings[i], readings[i - 1]));
        json_t *file = is_new ? item_of_path(readings[i], folder) : NULL;
        if (file)
            return file;
    }
    if (g_str_has_prefix(bare, "file://"))
        return refuse(bare, "there is no such file", "check the path");
    return item_of_link(bare) ?: item_of_words(name_is_of_source(bare) ? bare : whole, folder);
}
