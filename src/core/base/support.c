#include "platform.h"

#include "support.h"

#include <string.h>

const char *fleck_version(void)
{
    return FLECK_VERSION;
}

static void copy_after_size(void *to, const void *from, size_t size)
{
    if (size > sizeof size)
        memcpy((char *)to + sizeof size, (const char *)from + sizeof size, size - sizeof size);
}

void fleck_adopt(void *ours, size_t our_size, const void *theirs)
{
    if (theirs)
        copy_after_size(ours, theirs, FLECK_MIN(*(const size_t *)theirs, our_size));
}

void fleck_hand_over(void *theirs, const void *ours, size_t our_size)
{
    copy_after_size(theirs, ours, FLECK_MIN(*(const size_t *)theirs, our_size));
}

static int ascii_lower(char letter)
{
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

bool fleck_same_word(const char *a, const char *b)
{
    for (; *a && ascii_lower(*a) == ascii_lower(*b); a++)
        b++;
    return !*a && !*b;
}
