/* Which variable each identifier is, by Python's rules of scope. */
#pragma once

#include "verify/syntax/tree.h"

typedef struct Scope Scope;

/* One variable of one scope. */
typedef struct {
    const Node *owner;   /* the module, class, function, lambda or comprehension */
    GPtrArray *bindings; /* the identifiers that assign, define, import or delete it */
    GPtrArray *reads;    /* the identifiers that may read it */
} Symbol;

/* What an identifier does. All is zero for one that is no variable, such as a keyword's name. */
typedef struct {
    bool reads;
    bool binds;
    bool is_misdeclared; /* in a `global` or `nonlocal` that Python refuses */
    Scope *scope;        /* where it is evaluated */
    Symbol *symbol;      /* NULL if the script binds no such name */
    Symbol *fallback;    /* the global that a class reads while its own is unset */
} Occurrence;

typedef struct Scopes Scopes;

/* `tree` must outlive the result. Free with scopes_free(). */
Scopes *scopes_new(const Tree *tree);

void scopes_free(Scopes *scopes);

const Occurrence *scopes_occurrence(const Scopes *scopes, const Node *identifier);

const Node *scope_owner(const Scope *scope);
