/* A verdict and the luck figures, for a terminal. Both print nothing for NULL. */
#pragma once

#include "results/result.h"

/* The sentence, then its reasons. No blank line comes before or after. */
void print_judgement(const Judgement *verdict);

void print_luck(const Luck *luck, gint64 trials);
