/* How large the noise is: for a reader, who wants to know what the runs could have shown, and for
 * pictures, which draw it grey. */
#ifndef REPORT_NOISE_H
#define REPORT_NOISE_H

#include "report/variation.h"

/* Sets the report's sensitivity, once its rows have estimates. False when memory runs out. */
bool find_sensitivity(rk_report *report, const struct variation *variation);

/* Sets the report's noise, once it has its changes and its baseline factor. */
void fit_noise(rk_report *report);

#endif
