#include "verify/gate.h"

#include "verify/checks/check.h"
#include "verify/syntax/disguise.h"
#include "verify/syntax/parse.h"

static void (*const CHECKS[])(const Script *, Verdict *) = {
#define CHECK(name) check_##name,
#include "checks.inc"
#undef CHECK
};

static void check_tree(const Tree *tree, Verdict *verdict)
{
    g_autoptr(Script) script = script_new(tree);
    for (gsize i = 0; i < G_N_ELEMENTS(CHECKS); i++)
        CHECKS[i](script, verdict);
}

Verdict *gate_check_and_keep(const char *code, gsize length, Tree **tree)
{
    Verdict *verdict = verdict_new();
    *tree = tree_parse(code, length, verdict);
    if (length <= GATE_MAX_BYTES)
        disguise_find(code, length, verdict);
    if (*tree)
        check_tree(*tree, verdict);
    verdict_finish(verdict, code, length);
    return verdict;
}

Verdict *gate_check(const char *code, gsize length)
{
    g_autoptr(Tree) tree = NULL;
    return gate_check_and_keep(code, length, &tree);
}
