#include "batch/dates.h"

#include <time.h>

enum { FIRST_YEAR = 1990, LAST_YEAR = 2099, TM_YEAR_ZERO = 1900 };

/* Takes exactly so many digits, if they are a number in the range. */
static bool take_field(struct span *text, size_t digits, int least, int most, int *value)
{
    uint64_t number = 0;
    if (text->size < digits || !span_to_unsigned(span_head(*text, digits), &number) ||
        number < (uint64_t)least || number > (uint64_t)most)
        return false;
    *value = (int)number;
    *text = span_from(*text, digits);
    return true;
}

/* Takes one of the separators, if the text starts with one, and returns it or NUL. */
static char take_separator(struct span *text, const char *separators)
{
    if (!text->size || !strchr(separators, text->at[0]))
        return '\0';
    char separator = text->at[0];
    *text = span_from(*text, 1);
    return separator;
}

static bool starts_with_digit(struct span text)
{
    return text.size && is_digit(text.at[0]);
}

/* Hours and minutes, and perhaps seconds. */
static bool parse_time_of_day(struct span text, struct tm *time)
{
    struct tm with_time = *time;
    take_separator(&text, "T_-./ ");
    if (!take_field(&text, 2, 0, 23, &with_time.tm_hour))
        return false;
    take_separator(&text, ":_-.h");
    if (!take_field(&text, 2, 0, 59, &with_time.tm_min))
        return false;
    struct span seconds = text;
    take_separator(&seconds, ":_-.m");
    if (take_field(&seconds, 2, 0, 59, &with_time.tm_sec))
        text = seconds;
    if (starts_with_digit(text))
        return false;
    *time = with_time;
    return true;
}

static bool parse_date(struct span text, double *seconds)
{
    struct tm time = {0};
    if (!take_field(&text, 4, FIRST_YEAR, LAST_YEAR, &time.tm_year))
        return false;
    char separator = take_separator(&text, "-_./");
    if (!take_field(&text, 2, 1, 12, &time.tm_mon) || take_separator(&text, "-_./") != separator ||
        !take_field(&text, 2, 1, 31, &time.tm_mday))
        return false;
    if (!parse_time_of_day(text, &time) && starts_with_digit(text))
        return false;
    time.tm_year -= TM_YEAR_ZERO;
    time.tm_mon--;
    *seconds = (double)timegm(&time);
    return true;
}

bool find_date(struct span path, double *seconds)
{
    for (size_t start = path.size; start-- > 0;)
        if ((!start || !is_digit(path.at[start - 1])) &&
            parse_date(span_from(path, start), seconds))
            return true;
    return false;
}

void buffer_add_date(struct buffer *buffer, double seconds)
{
    time_t whole = (time_t)seconds;
    struct tm time;
    char text[32];
    if (gmtime_r(&whole, &time))
        buffer_add(buffer,
                   (struct span){text, strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%SZ", &time)});
}
