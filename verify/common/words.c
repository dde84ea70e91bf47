#include "verify/common/words.h"

#include <string.h>

enum {
    MAX_WORD = 40,
};

bool words_contain(const char *words, const char *word)
{
    if (!word || !*word)
        return false;
    for (const char *at = strchr(words, *word); at; at = strchr(at + 1, *word)) {
        if (at != words && at[-1] != ' ')
            continue;
        gsize same = 1;
        while (word[same] && word[same] != ' ' && word[same] == at[same])
            same++;
        if (!word[same] && (at[same] == ' ' || !at[same]))
            return true;
    }
    return false;
}

/* Levenshtein's distance, whatever the case, in which two letters that changed places count once.
 */
static int edit_distance(const char *a, int a_length, const char *b, int b_length)
{
    int row[MAX_WORD + 1] = {0}, last[MAX_WORD + 1] = {0}, before[MAX_WORD + 1];
    for (int j = 0; j <= b_length; j++)
        row[j] = j;
    for (int i = 1; i <= a_length; i++) {
        memcpy(before, last, sizeof last);
        memcpy(last, row, sizeof row);
        row[0]++;
        char letter = g_ascii_tolower(a[i - 1]);
        for (int j = 1; j <= b_length; j++) {
            int replaced = last[j - 1] + (letter != g_ascii_tolower(b[j - 1]));
            int moved = MIN(row[j], row[j - 1]) + 1;
            row[j] = MIN(replaced, moved);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = MIN(row[j], before[j - 2] + 1);
        }
    }
    return row[b_length];
}

void spelling_consider(Spelling *spelling, const char *words)
{
    int wrong_length = (int)strnlen(spelling->wrong, MAX_WORD + 1);
    if (wrong_length > MAX_WORD)
        return;
    for (const char *word = words; *word; word += *word == ' ') {
        int length = (int)strcspn(word, " ");
        int limit = *spelling->best ? spelling->distance - 1 : MIN((wrong_length + 1) / 3, 3);
        if (length <= MAX_WORD && ABS(length - wrong_length) <= limit) {
            int distance = edit_distance(spelling->wrong, wrong_length, word, length);
            if (distance <= limit) {
                g_snprintf(spelling->best, sizeof spelling->best, "%.*s", length, word);
                spelling->distance = distance;
            }
        }
        word += length;
    }
}

char *spelling_question(const Spelling *spelling)
{
    bool helps = *spelling->best && !g_str_equal(spelling->best, spelling->wrong);
    return helps ? g_strdup_printf(" Did you mean `%s`?", spelling->best) : g_strdup("");
}
