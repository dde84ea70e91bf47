#include "verify/checks/places.h"

#include <string.h>

#include "verify/checks/walk.h"
#include "verify/common/words.h"
#include "verify/syntax/literal.h"

#define KEYWORDS "buf excel_writer file filename filepath_or_buffer fname io path path_or_buf"
#define ENDINGS                                                                                    \
    "csv feather htm html jpeg jpg json log md npy parquet pdf pickle pkl png svg tex tsv txt "    \
    "xls xlsx"
#define JOINERS                                                                                    \
    "builtins.str os.path.abspath os.path.dirname os.path.expanduser os.path.join "                \
    "os.path.normpath os.path.realpath pathlib.Path"
#define FOLDERS "os.getcwd pathlib.Path.cwd pathlib.Path.home"

enum {
    MOST_STEPS = 500, /* for one name; past them it is not plain */
    LONGEST_TEXT = 1000,
};

/* What one end of a name shows, from the best to the worst. */
typedef enum {
    END_GOOD,
    END_OPEN, /* nothing yet: the piece beside it decides */
    END_BAD,
} End;

typedef struct {
    const Tree *tree;
    const Names *names;
    const Script *script;
    bool is_start;
    int steps;
} Search;

static End end_of(Search *search, const Node *node);

static bool take_step(Search *search)
{
    return ++search->steps <= MOST_STEPS;
}

/* A link starts with letters, digits and the like, and then a colon. Escapes could spell one. */
static End start_of_text(const char *text, const char *end, bool is_raw)
{
    if (end - text > 3 && g_ascii_isalpha(text[0]) && text[1] == ':' &&
        (text[2] == '\\' || (text[2] == '/' && g_ascii_isalnum(text[3]))))
        return END_GOOD; /* a drive */
    const char *at = text;
    while (at < end && (g_ascii_isalnum(*at) || g_ascii_isspace(*at) || strchr("+-.%", *at)))
        at++;
    if (at == end)
        return END_OPEN;
    bool is_separator = *at == '\\' && at > text && (is_raw || at[1] == '\\');
    return *at == ':' || (*at == '\\' && !is_separator) ? END_BAD : END_GOOD;
}

static End end_of_text(const Search *search, guint from, guint to, bool is_raw)
{
    const char *code = search->tree->code;
    if (to - from > LONGEST_TEXT)
        return END_BAD;
    if (search->is_start)
        return start_of_text(code + from, code + to, is_raw);
    g_autofree char *text = g_ascii_strdown(code + from, to - from);
    const char *dot = strrchr(text, '.');
    return !*text ? END_OPEN : dot && words_contain(ENDINGS, dot + 1) ? END_GOOD : END_BAD;
}

/* Adds the next piece of a name to what the earlier ones showed. */
static End then(const Search *search, End earlier, End next)
{
    return (search->is_start ? earlier != END_OPEN : next == END_OPEN) ? earlier : next;
}

static End end_of_string(Search *search, const Node *string)
{
    const char *code = search->tree->code;
    guint at = string->start;
    bool is_raw = false;
    for (; g_ascii_isalpha(code[at]); at++)
        is_raw |= g_ascii_tolower(code[at]) == 'r';
    guint quote = code[at + 1] == code[at] && code[at + 2] == code[at] ? 3 : 1;
    End end = END_OPEN;
    at += quote;
    for (const Node *field = string->first; field && take_step(search);
         at = field->end, field = field->next) {
        end = then(search, end, end_of_text(search, at, field->start, is_raw));
        end = then(search, end, field->first->next ? END_BAD : end_of(search, field->first));
    }
    return then(search, end, end_of_text(search, at, string->end - quote, is_raw));
}

static End end_of_pieces(Search *search, const Node *piece)
{
    End end = END_OPEN;
    for (; piece && take_step(search); piece = piece->next)
        end = then(search, end, end_of(search, piece));
    return end;
}

static End worse(End a, End b)
{
    return MAX(a, b);
}

static End end_of_argument(Search *search, const Node *call, const Node *name, int position)
{
    End end = call ? END_GOOD : END_BAD;
    for (const Node *given = call ? call_arguments(call) : NULL; given && take_step(search);
         given = given->next)
        if (given->kind == NODE_SPLAT || given->kind == NODE_DOUBLE_SPLAT)
            end = END_BAD;
        else if (given->kind == NODE_KEYWORD_ARGUMENT ? g_str_equal(given->first->name, name->name)
                                                      : position-- == 0)
            end =
                worse(end, end_of(search, given->kind == NODE_KEYWORD_ARGUMENT ? given->first->next
                                                                               : given));
    return end;
}

/* Of a plain function's parameter: its default, and what each call gives it. */
static End end_of_parameter(Search *search, const Node *name)
{
    const Node *parameter = name->parent->kind == NODE_PARAMETERS ? name : name->parent;
    const Node *function = parameter->parent->parent, *value = node_child(parameter, FIELD_VALUE);
    if (parameter->kind == NODE_SPLAT || parameter->kind == NODE_DOUBLE_SPLAT ||
        !node_is(function, NODE_FUNCTION) || function->parent->kind == NODE_DECORATED)
        return END_BAD;
    const Symbol *symbol = names_symbol(search->names, function->first);
    if (!symbol || symbol->owner->kind == NODE_CLASS || symbol->reads->len > MOST_STEPS)
        return END_BAD;
    int position = 0;
    for (const Node *other = parameter->parent->first; other != parameter; other = other->next)
        position += other->kind != NODE_POSITIONAL_SEPARATOR;
    End end = value && value->kind != NODE_NONE ? end_of(search, value) : END_GOOD;
    FOR_EACH_POINTER (const Node, read, symbol->reads)
        end = worse(end, end_of_argument(search, node_call(read), name, position));
    return end;
}

static End end_of_binding(Search *search, const Node *binding)
{
    const Node *parent = binding->parent;
    if (node_statement(binding)->kind == NODE_FUNCTION && parent->kind != NODE_WALRUS)
        return parent->kind == NODE_FUNCTION ? END_BAD : end_of_parameter(search, binding);
    if (parent->kind == NODE_AS && parent->parent->kind == NODE_WITH_ITEM)
        return end_of(search, parent->first);
    if (parent->kind == NODE_FOR &&
        (binding->next->kind == NODE_LIST || binding->next->kind == NODE_TUPLE)) {
        End end = END_GOOD;
        for (const Node *item = binding->next->first; item && take_step(search); item = item->next)
            end = worse(end, end_of(search, item));
        return end;
    }
    return binding_value(binding) ? end_of(search, binding_value(binding)) : END_BAD;
}

static End end_of_variable(Search *search, const Node *node)
{
    const Symbol *symbol = names_symbol(search->names, node);
    if (node_means(search->names, node, "builtins.__file__"))
        return search->is_start ? END_OPEN : END_BAD;
    End end = symbol && symbol->owner->kind != NODE_CLASS ? END_GOOD : END_BAD;
    for (guint i = 0; end != END_BAD && i < symbol->bindings->len; i++)
        end = worse(end, end_of_binding(search, symbol->bindings->pdata[i]));
    return end;
}

/* An open file takes any attribute that the script gives it. */
static bool is_of_path(const Search *search, const Node *node, const char *names)
{
    return words_contain(names, attribute_name(node)) &&
           !g_hash_table_contains(search->script->stored, attribute_name(node));
}

static End end_of_call(Search *search, const Node *call)
{
    const Names *names = search->names;
    if (node_means(names, call->first, "builtins.open pandas.ExcelWriter"))
        return END_GOOD; /* its own file is judged */
    if (node_means(names, call->first, "os.path.dirname") && !search->is_start)
        return END_BAD;
    if (node_means(names, call->first, JOINERS))
        return end_of_pieces(search, call_arguments(call));
    if (node_means(names, call->first, FOLDERS))
        return search->is_start ? END_GOOD : END_BAD;
    return is_of_path(search, call->first, "absolute resolve") && !call_arguments(call)
               ? end_of(search, call->first->first)
               : END_BAD;
}

/* `+` joins texts, and `/` paths, unless a class of the script's gives them another meaning. */
static bool joins(const Search *search, const Node *binary)
{
    const char *sign = search->tree->masked + binary->first->end;
    return strchr("+/", sign[strspn(sign, " \t\r\n\\)")]) && !search->script->has_operators;
}

static End end_of(Search *search, const Node *node)
{
    if (!take_step(search))
        return END_BAD;
    switch (node->kind) {
    case NODE_STRING:
        return end_of_string(search, node);
    case NODE_CONCATENATED_STRING:
        return end_of_pieces(search, node->first);
    case NODE_BINARY:
        return joins(search, node) ? end_of_pieces(search, node->first) : END_BAD;
    case NODE_IDENTIFIER:
        return end_of_variable(search, node);
    case NODE_CALL:
        return end_of_call(search, node);
    case NODE_ATTRIBUTE:
        if (!search->is_start)
            return END_BAD;
        return g_str_equal(attribute_name(node), "__name__") ? END_OPEN
               : is_of_path(search, node, "parent") ? worse(END_OPEN, end_of(search, node->first))
                                                    : END_BAD;
    default:
        return END_BAD;
    }
}

bool place_has_ending(const char *path)
{
    g_autofree char *lower = g_ascii_strdown(path, -1);
    g_auto(GStrv) parts = g_strsplit_set(lower, "/\\", -1);
    for (GStrv part = parts; *part; part++)
        if (strchr(*part, '.') && words_contain(ENDINGS, strrchr(*part, '.') + 1))
            return true;
    return false;
}

/* Python imports from an archive as from a folder, and the script may have saved one. So a folder
 * is put together from whole parts, none of which ends as a saved file does. */
static bool is_folder(Search *search, const Node *node)
{
    const Names *names = search->names;
    const Symbol *symbol = names_symbol(names, node);
    g_autofree char *text = literal_text(search->tree, node);
    if (!take_step(search) || text)
        return text && !place_has_ending(text);
    if (node_means(names, node, JOINERS " " FOLDERS " builtins.__file__"))
        return true;
    if (symbol) {
        FOR_EACH_POINTER (const Node, binding, symbol->bindings)
            if (!binding_value(binding) || !is_folder(search, binding_value(binding)))
                return false;
        return symbol->owner->kind != NODE_CLASS;
    }
    if (is_of_path(search, node, "absolute parent parents resolve"))
        return is_folder(search, node->first);
    if (node->kind == NODE_SUBSCRIPT)
        return words_contain("parents", attribute_name(node->first)) &&
               is_folder(search, node->first);
    if (node->kind == NODE_BINARY &&
        (!joins(search, node) || memchr(search->tree->masked + node->first->end, '+',
                                        node->first->next->start - node->first->end))) {
        g_autofree char *next = literal_text(search->tree, node->first->next);
        if (!next || !*next || !strchr("/\\", *next) || !joins(search, node))
            return false;
    }
    if (node->kind != NODE_BINARY && node->kind != NODE_CALL && node->kind != NODE_ARGUMENTS)
        return node->kind == NODE_INTEGER;
    for (const Node *part = node->first; part; part = part->next)
        if (!is_folder(search, part))
            return false;
    return true;
}

static const Node *place_from(const Node *given)
{
    return given->kind == NODE_KEYWORD_ARGUMENT
               ? (words_contain(KEYWORDS, given->first->name) ? given->first->next : NULL)
           : given == given->parent->first || given->kind == NODE_DOUBLE_SPLAT ||
                   given->kind == NODE_SPLAT
               ? given
               : NULL;
}

const Node *place_argument(const Node *call)
{
    for (const Node *given = call_arguments(call); given; given = given->next)
        if (place_from(given))
            return place_from(given);
    return NULL;
}

static bool may_give_format(const Node *call)
{
    for (const Node *given = call_arguments(call); given; given = given->next)
        if (given->kind == NODE_DOUBLE_SPLAT ||
            (given->kind == NODE_KEYWORD_ARGUMENT && g_str_equal(given->first->name, "format")))
            return true;
    return false;
}

bool place_names_file(const Script *script, const Node *name)
{
    Search search = {script->tree, script->names, script, false, 0};
    return end_of(&search, name) == END_GOOD && take_step(&search);
}

bool place_is_local(const Script *script, const Node *name)
{
    Search search = {script->tree, script->names, script, true, 0};
    return end_of(&search, name) != END_BAD && take_step(&search);
}

/* matplotlib adds an ending to a name that has none, and has TeX draw a .pgf file. */
static bool is_image(const Script *script, const Node *call, const Node *name)
{
    g_autofree char *text = literal_text(script->tree, name);
    return text && !may_give_format(call) &&
           !g_regex_match_simple("pgf", text, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

bool place_is_plain(const Script *script, const Node *function, Place place)
{
    const Node *call = node_call(function);
    Search search = {script->tree, script->names, script, false, 0};
    if (place == PLACE_NONE || !call)
        return place == PLACE_NONE;
    if (place == PLACE_RECEIVER)
        return place_names_file(script, function->first);
    if (place == PLACE_FOLDER)
        return is_folder(&search, function->next);
    /* Some functions open their own file before they refuse another's keyword, so all count. */
    bool has_name = false;
    for (const Node *given = call_arguments(call); given; given = given->next) {
        const Node *name = place_from(given);
        if (!name || name->kind == NODE_NONE || (has_name && given->kind == NODE_DOUBLE_SPLAT))
            continue;
        if (!(place == PLACE_IMAGE && is_image(script, call, name)) &&
            !place_names_file(script, name))
            return false;
        if (place == PLACE_FILE_OR_LINK && !place_is_local(script, name))
            return false;
        has_name |= name == given;
    }
    return true;
}
