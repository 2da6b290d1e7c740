#include "report/statistics.h"

#include "util/vec.h"

#include <math.h>

/* Beyond this, t is so nearly normal that no verdict could differ. */
#define NORMAL_DEGREES 1000

/* The chance that |t| stays within a bound is a finite series in the cosine of atan(t / sqrt(n)),
 * for a whole number n of degrees. */
static double tail_at_whole_degrees(double t, int degrees)
{
    double angle = atan(t / sqrt(degrees));
    double cosine = cos(angle);
    bool is_odd = degrees % 2;
    double term = is_odd ? cosine : 1;
    double sum = 0;
    for (int power = is_odd; power <= degrees - 2; power += 2) {
        sum += term;
        term *= cosine * cosine * (power + 1) / (power + 2);
    }
    double within = is_odd ? (angle + sin(angle) * sum) / M_PI_2 : sin(angle) * sum;
    return fmax((1 - within) / 2, 0);
}

double student_tail(double t, double degrees)
{
    if (degrees > NORMAL_DEGREES)
        return erfc(t / M_SQRT2) / 2;
    /* Between whole degrees, the logarithm of the tail is close to a straight line. */
    double whole = fmax(floor(degrees), 1);
    double rest = fmax(degrees - whole, 0);
    return pow(tail_at_whole_degrees(t, (int)whole), 1 - rest) *
           pow(tail_at_whole_degrees(t, (int)whole + 1), rest);
}

double student_quantile(double chance, double degrees)
{
    double low = 0;
    double high = 1;
    while (student_tail(high, degrees) > chance)
        high *= 2;
    for (int halvings = 0; halvings < 30; halvings++) {
        double middle = (low + high) / 2;
        *(student_tail(middle, degrees) > chance ? &low : &high) = middle;
    }
    return high;
}

static int by_number(const void *a, const void *b)
{
    return COMPARE(*(const double *)a, *(const double *)b);
}

double plain_median(double *values, size_t count)
{
    array_sort(values, count, sizeof *values, by_number);
    return count ? (values[(count - 1) / 2] + values[count / 2]) / 2 : 0;
}

static int by_value(const void *a, const void *b)
{
    return COMPARE(((const struct weighted *)a)->value, ((const struct weighted *)b)->value);
}

double weighted_median(struct weighted *items, size_t count, double preferred)
{
    array_sort(items, count, sizeof *items, by_value);
    double half = 0;
    for (size_t i = 0; i < count; i++)
        half += items[i].weight / 2;
    double below = 0;
    for (size_t i = 0; i < count; i++) {
        below += items[i].weight;
        if (i + 1 < count && fabs(below - half) <= half * 1e-9)
            return fmin(fmax(preferred, items[i].value), items[i + 1].value);
        if (below > half)
            return items[i].value;
    }
    return preferred;
}
