/* The arguments by which a harmless call in dropped code could load a module, start a program or
 * reach a host. */
#pragma once

#include "verify/adapt/rewrite.h"

/* Whether `option`, such as plt.rcParams or plt.style.use, is set there and then, to harmless
 * values that are written out. */
bool option_is_written_out(const Rewrite *rewrite, const Node *option);

/* Adds a finding for each such argument. */
void keywords_judge(const Rewrite *rewrite, Verdict *verdict);
