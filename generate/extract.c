#include "generate/extract.h"

#include <string.h>

#include "base/file.h"
#include "base/text.h"
#include "generate/fences.h"
#include "llm/chat.h"

#define IMPORT_LINE "^(import\\s+[\\w.]+\\s*($|[,#;]|as\\s)|from\\s+[\\w.]+\\s+import\\b)"

/* At the margin, two words in a row are prose unless a keyword is one; so is Markdown. */
#define KEYWORD                                                                                    \
    "(import|from|class|def|if|elif|else|for|while|with|try|except|del|assert|raise|async|global|" \
    "in|is|and|or|not)\\b"
#define PROSE_LINE                                                                                 \
    "^((?!" KEYWORD ")[A-Za-z][\\w']*[,.!]? (?!" KEYWORD                                           \
    ")[A-Za-z`]|[A-Z][a-z]+:(\\s*$| [^=]*$)|```|\\*\\*|[-*] |\\d+\\. |---)"

/* Each is looked for in the whole strategy. */
#define MOST_HELPERS 200

/* What follows the reasoning. A model's own answer is held to the same. */
#define LONGEST_ANSWER_MIB 4
#define TOO_LARGE "is larger than the limit of " G_STRINGIFY(LONGEST_ANSWER_MIB) " MiB"

typedef enum {
    ANYTHING,
    PYTHON_TAG,
    IMPORT,
    STRATEGY_CLASS,
    NEXT_METHOD,
    FUNCTION,
    CODE_START,
    PROSE,
} Pattern;

static const char *const PATTERNS[] = {
    [ANYTHING] = "\\S",
    [PYTHON_TAG] = "^(py|python)\\d*$",
    [IMPORT] = IMPORT_LINE,
    [STRATEGY_CLASS] = "^class\\s+\\w+\\s*\\(.*(Strategy|Portfolio)",
    [NEXT_METHOD] = "^[ \\t]+def\\s+(next|weights)\\b",
    [FUNCTION] = "^def (\\w+)",
    [CODE_START] =
        IMPORT_LINE "|^class\\s+\\w+\\s*[(:]|^def\\s+\\w+\\s*\\(|^@\\w|^\"{3}|^\\w+\\s*=\\s*\\S",
    [PROSE] = PROSE_LINE,
};

/* Once, since an answer may hold a million blocks. */
static const GRegex *compiled(Pattern pattern)
{
    static GRegex *regexes[G_N_ELEMENTS(PATTERNS)];
    /* By default the byte 0x85 ends a line too, and it is part of many characters. */
    GRegexCompileFlags flags = G_REGEX_MULTILINE | G_REGEX_RAW | G_REGEX_NEWLINE_ANYCRLF;
    if (g_once_init_enter(&regexes[pattern]))
        g_once_init_leave(&regexes[pattern], g_regex_new(PATTERNS[pattern], flags, 0, NULL));
    return regexes[pattern];
}

static bool has(const char *text, Pattern pattern)
{
    return g_regex_match(compiled(pattern), text, 0, NULL);
}

/* 0 for a block that is not Python; otherwise higher the more it looks like the whole strategy. */
static int rate(const Block *block)
{
    const char *text = block->text->str;
    bool is_tagged = has(block->language, PYTHON_TAG);
    if (!is_tagged && (*block->language || !has(text, CODE_START)))
        return 0;
    if (!has(text, ANYTHING))
        return 0;
    return 1 + 2 * has(text, STRATEGY_CLASS) + has(text, NEXT_METHOD);
}

/* Whether `block` defines a function that `code` uses and lacks. */
static bool defines_helper(const char *block, const char *code, int *budget)
{
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(compiled(FUNCTION), block, 0, &match);
         g_match_info_matches(match) && (*budget)-- > 0; g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 1);
        g_autofree char *own = g_strconcat("def ", name, "(", NULL);
        if (strstr(code, name) && !strstr(code, own))
            return true;
    }
    return false;
}

static bool builds_backtest(const Block *block)
{
    return rate(block) > 0 && strstr(block->text->str, "Backtest(");
}

typedef struct {
    gsize counted; /* bytes */
    int lines;
} Padding;

/* A comment stands for each line that is left out, so that line numbers are those of the file. */
static void pad_to_line(GString *code, Padding *padding, int line)
{
    padding->lines += text_count_breaks(code->str + padding->counted, code->len - padding->counted);
    for (; padding->lines < line; padding->lines++)
        g_string_append(code, "#\n");
    padding->counted = code->len;
}

/* A later block corrects an earlier one, so the last of the best wins. An answer in steps puts
 * imports and helpers in blocks before it. A script also keeps the blocks after it, as far as the
 * one that builds its Backtest, and starts at `first_line`; that is -1 for a strategy alone. */
static char *join_blocks(const GPtrArray *blocks, int first_line)
{
    guint chosen = 0;
    int best = 0;
    for (guint i = 0; i < blocks->len; i++) {
        int rating = rate(blocks->pdata[i]);
        if (rating >= best) {
            best = rating;
            chosen = i;
        }
    }
    if (best == 0)
        return NULL;

    const char *strategy = ((Block *)blocks->pdata[chosen])->text->str;
    bool lacks_imports = !has(strategy, IMPORT);
    int helpers_left = MOST_HELPERS;
    guint last = chosen;
    while (first_line >= 0 && last < blocks->len && !builds_backtest(blocks->pdata[last]))
        last++;
    last = last == blocks->len ? chosen : last;

    GString *code = g_string_new(NULL);
    Padding padding = {0};
    for (guint i = 0; i <= last; i++) {
        const Block *block = blocks->pdata[i];
        const char *text = block->text->str;
        bool is_needed = i > chosen || (lacks_imports && has(text, CODE_START)) ||
                         defines_helper(text, strategy, &helpers_left);
        if (i != chosen && !(rate(block) == 1 && is_needed))
            continue;
        if (first_line >= 0)
            pad_to_line(code, &padding, first_line + block->line);
        else if (code->len > 0)
            g_string_append_c(code, '\n');
        g_string_append(code, text);
    }
    return g_string_free(code, FALSE);
}

static bool toggles_string(const char *line)
{
    int quotes = 0;
    for (const char *at = line; *at; at++)
        if (g_str_has_prefix(at, "\"\"\"") || g_str_has_prefix(at, "'''")) {
            quotes++;
            at += 2;
        }
    return quotes % 2;
}

/* With no fence: from the first line of code to the first line of prose after it. */
static char *cut_from_prose(const char *text, int first_line)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    g_autoptr(GString) code = g_string_new(NULL);
    Padding padding = {0};
    bool in_string = false, has_class = false;
    for (char **line = lines; *line; line++) {
        bool is_prose = !in_string && has(*line, PROSE);
        if (is_prose && has_class)
            break;
        if (is_prose || (code->len == 0 && !has(*line, CODE_START)))
            continue;
        if (first_line >= 0)
            pad_to_line(code, &padding, first_line + (int)(line - lines));
        has_class = has_class || has(*line, STRATEGY_CLASS);
        in_string ^= toggles_string(*line);
        g_string_append_printf(code, "%s\n", g_strchomp(*line));
    }
    if (!has(code->str, IMPORT) && !has(code->str, STRATEGY_CLASS))
        return NULL;
    return g_strconcat(g_strchomp(code->str), "\n", NULL);
}

static char *extract(const char *answer, bool as_script, const char **fault)
{
    const char *text = chat_skip_reasoning(answer);
    if (!*text && strstr(answer, "<think>")) {
        *fault = "is cut off inside its reasoning";
        return NULL;
    }
    if (strlen(text) > LONGEST_ANSWER_MIB * MIB) {
        *fault = TOO_LARGE ", not counting its reasoning";
        return NULL;
    }
    g_autoptr(GPtrArray) blocks = fences_find(text);
    const Block *last = blocks->len ? blocks->pdata[blocks->len - 1] : NULL;
    if (last && !last->is_closed && (*last->language || has(last->text->str, ANYTHING))) {
        *fault = "is cut off inside a code block";
        return NULL;
    }
    int first_line = as_script ? text_count_breaks(answer, text - answer) : -1;
    char *code = join_blocks(blocks, first_line) ?: cut_from_prose(text, first_line);
    *fault = code ? NULL : "holds no Python code";
    return code;
}

char *extract_code(const char *answer, const char **fault)
{
    return extract(answer, false, fault);
}

char *extract_saved_code(const char *answer, const char *name, bool as_script, GError **error)
{
    const char *fault = NULL;
    return extract(answer, as_script, &fault)
               ?: error_null(error, ERROR_INPUT,
                             "%s %s\nsave the model's whole answer, or ask it again", name, fault);
}
