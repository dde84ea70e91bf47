/* Lists of words in one string, separated by single spaces: the form that the tables take. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* `word` may be NULL. */
bool words_contain(const char *words, const char *word);

/* The search for the spelling that was probably meant. Start from {.wrong = "…"}. */
typedef struct {
    const char *wrong;
    char best[64]; /* "" until a word is close enough */
    int distance;
} Spelling;

/* Keeps the closest of `words`, if it beats the best so far. */
void spelling_consider(Spelling *spelling, const char *words);

/* Returns " Did you mean `…`?", or "". Free with g_free(). */
char *spelling_question(const Spelling *spelling);
