#include "verify/adapt/magics.h"

#include <string.h>

#include "verify/checks/walk.h"

/* To install a package runs its code, so these are well-known ones, by their names on PyPI. */
#define KNOWN_PACKAGES                                                                             \
    "akshare|alpaca[-_]py|alpaca[-_]trade[-_]api|alpha[-_]vantage|altair|arch|backtesting|"        \
    "backtrader|beautifulsoup4|bokeh|ccxt|colorama|cufflinks|dash|empyrical|"                      \
    "exchange[-_]calendars|finance[-_]datareader|finta|ib[-_]insync|investpy|ipykernel|"           \
    "ipython|ipywidgets|japanize[-_]matplotlib|jinja2|joblib|jupyter|kaleido|keras|lightgbm|"      \
    "lxml|matplotlib|metatrader5|mpl[-_]finance|mplfinance|nbformat|notebook|numba|numpy|"         \
    "oandapyv20|openpyxl|optuna|pandas|pandas[-_]datareader|pandas[-_]market[-_]calendars|"        \
    "pandas[-_]ta|pandas[-_]ta[-_]classic|pip|plotly|polars|psutil|pyarrow|pyfolio|pykrx|"         \
    "python[-_]binance|python[-_]dateutil|python[-_]dotenv|pytz|pyupbit|pyyaml|quandl|"            \
    "quantstats|requests|rich|sambo|schedule|scikit[-_]learn|scikit[-_]optimize|scipy|seaborn|"    \
    "setuptools|statsmodels|streamlit|ta|ta[-_]lib|tabulate|tensorflow|termcolor|torch|tqdm|"      \
    "tulipy|tushare|twstock|vectorbt|wheel|xgboost|xlrd|xlsxwriter|yahoo[-_]fin|yahooquery|"       \
    "yfinance"

/* By name and version only: no link, file, other index or second command. */
#define PACKAGE                                                                                    \
    "(?i:" KNOWN_PACKAGES ")(?![\\w-])(?:\\[[\\w,]++\\])?(?:[=<>~]=\\d[\\d.]*+(?:[ab]\\d*+)?)?"
#define PIP_WORD                                                                                   \
    "(?:-[qU]++|--(?:quiet|upgrade|user|no-cache-dir)|" PACKAGE "|\"" PACKAGE "\"|'" PACKAGE "')"

/* A notebook takes these for commands even without a `%`, unless a variable has the name. */
#define BARE_COMMANDS                                                                              \
    "alias alias_magic cat clear code_wrap conda config copy cp ddir debug echo ed edit env hist " \
    "history ldir less lf lk ll load load_ext loadpy logstart ls lx macro mamba man micromamba "   \
    "mkdir more mv notebook page pastebin pip prun pycat recall reload_ext ren rep rerun rm "      \
    "rmdir "                                                                                       \
    "run save sc set_env store sx system time timeit uv"

/* A command's comment is part of the command: a notebook evaluates its {…}, and a shell reads it.
 */
#define COMMENT "(?:[ \\t]++#[\\w \\t#,.:?\\x80-\\xff-]*+)?[ \\t]*+\\r?$"

/* Python whose brackets and strings all close on its line. */
#define CLOSED                                                                                     \
    "(?(DEFINE)(?<closed>(?:[^][(){}'\"\\\\#\\n]++|'(?!'')[^'\\\\\\n]*+'|\"(?!\"\")[^\"\\\\\\n]*+" \
    "\"|"                                                                                          \
    "[[({](?&closed)[])}])*+))"

static const char COMMAND[] =
    "^([ \\t]*+)(?:"
    "(?:[!%] ?)?(?:python3? -m )?pip3? ++(?:-q ++)?(?:install|show|list)(?: ++" PIP_WORD ")*+|"
    "%matplotlib(?: ++\\w++)?|"
    "get_ipython\\(\\)\\.run_line_magic\\('matplotlib', '\\w++'\\)|"
    "%(?:re)?load_ext ++autoreload|%autoreload(?: ++\\d)?|"
    "%config ++InlineBackend\\.figure_formats? *+= *+\\[?['\"]\\w++['\"]\\]?|"
    "%%time|%%capture(?: ++\\w++)?|"
    "[\\w.]++\\?\\??|\\?\\??[\\w.]++"
    ")(?=" COMMENT ")|"
    /* The statement after %time stays. A function does not see what it assigns. */
    "^(|[ \\t]++(?=%time ++[\\w.]++\\((?&closed)\\)" COMMENT "))%time ++"
    "(?!.*:=)(?=(?&closed)(?:#[^\\\\\\n]*+)?$)(?=(\\w++))" CLOSED;

static gboolean remove_command(const GMatchInfo *match, GString *code, void *count)
{
    g_autofree char *indent = g_match_info_fetch(match, 1);
    g_autofree char *timed_indent = g_match_info_fetch(match, 2);
    g_autofree char *timed_name = g_match_info_fetch(match, 3);
    g_autofree char *whole = g_match_info_fetch(match, 0);
    if (words_contain(BARE_COMMANDS, timed_name)) {
        g_string_append(code, whole);
        return FALSE;
    }
    g_string_append_printf(code, "%s%s", *indent ? indent : timed_indent ?: "",
                           *indent ? "pass" : "");
    ++*(int *)count;
    return FALSE;
}

char *magics_remove(const char *code)
{
    g_autoptr(GRegex) regex =
        g_regex_new(COMMAND, G_REGEX_MULTILINE | G_REGEX_RAW | G_REGEX_NEWLINE_LF, 0, NULL);
    int count = 0;
    g_autofree char *rest =
        g_regex_replace_eval(regex, code, -1, 0, 0, remove_command, &count, NULL);
    return count > 0 ? g_steal_pointer(&rest) : NULL;
}

/* Notes the names that a statement of the top level is sure to set. */
static void note_names(GHashTable *set, const Node *statement)
{
    const Node *first = statement->first;
    if (statement->kind == NODE_FUNCTION || statement->kind == NODE_CLASS)
        g_hash_table_add(set, (void *)first->name);
    else if (node_is(first, NODE_ASSIGNMENT) && first->first->name && binding_value(first->first))
        g_hash_table_add(set, (void *)first->first->name);
}

static GHashTable *find_deleted(const Tree *tree)
{
    GHashTable *deleted = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH_POINTER (const Node, node, tree->nodes)
        if (node->name && (node_statement(node)->kind == NODE_DELETE ||
                           node_is(node->parent->parent, NODE_EXCEPT)))
            g_hash_table_add(deleted, (void *)node->name);
    return deleted;
}

/* The name that a notebook could take for a command with arguments, or NULL. */
static const char *bare_command(const Tree *tree, const Node *statement)
{
    const Node *name = statement;
    while (name->first)
        name = name->first;
    const char *rest = tree->masked + name->end;
    bool has_arguments = *rest != '.' && !strchr("=,\r\n", rest[strspn(rest, " \t")]);
    return name->start == statement->start && has_arguments &&
                   words_contain(BARE_COMMANDS, name->name)
               ? name->name
               : NULL;
}

static guint last_token_start(const Node *node)
{
    if (!node)
        return 0;
    while (node->first)
        for (node = node->first; node->next;)
            node = node->next;
    return node->start;
}

static const char *next_cell(const char *at)
{
    at = strstr(at, "\n" CELL_MARK);
    return at ? at + 1 : NULL;
}

/* To Python, `In [1]: x = 2` is an annotation. A notebook takes the prompt off, and sets `x`. */
static void check_prompts(const Tree *tree, Verdict *verdict)
{
    g_autoptr(GRegex) regex =
        g_regex_new("^[ \\t]*+In \\[\\d++\\]:", G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int start;
    if (g_regex_match(regex, tree->code, 0, &match) &&
        g_match_info_fetch_pos(match, 0, &start, NULL))
        verdict_add(verdict, RULE_SYNTAX, start, "This is a notebook's prompt. Remove it.");
}

void magics_check_cells(const Tree *tree, Verdict *verdict)
{
    const char *first =
        g_str_has_prefix(tree->code, CELL_MARK) ? tree->code : next_cell(tree->code);
    if (!first)
        return;
    check_prompts(tree, verdict);
    g_autoptr(GHashTable) set = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) deleted = find_deleted(tree);
    const Node *statement = tree->root->first;
    guint last = last_token_start(statement);
    for (const char *cell = first; cell; cell = next_cell(cell)) {
        guint at = cell - tree->code;
        if (tree->masked[at] == '?') {
            verdict_add(verdict, RULE_SYNTAX, at,
                        "A string runs on from the cell before this one. Close it there.");
            continue;
        }
        while (statement && last < at) {
            note_names(set, statement);
            statement = statement->next;
            last = last_token_start(statement);
        }
        const char *command = statement ? bare_command(tree, statement) : NULL;
        if (statement && statement->start < at)
            verdict_add(verdict, RULE_SYNTAX, at,
                        "This cell goes on with the code before it, but a notebook runs each cell "
                        "by itself. Join the two, or remove the indentation.");
        else if (command &&
                 (!g_hash_table_contains(set, command) || g_hash_table_contains(deleted, command)))
            verdict_add(verdict, RULE_SYNTAX, statement->start,
                        "A notebook could take `%s` for one of its commands. Use another name.",
                        command);
    }
}
