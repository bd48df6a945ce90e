#include "record.h"

#include "file/internal.h"

#include <string.h>

static void read_member(const fleck_node *value, const record_member *member, void *at)
{
    const char *text = fleck_node_text(value, NULL);
    const fleck_node_kind kind = fleck_node_kind_of(value);
    const double number = FLECK_CLAMP(fleck_node_number(value, 0), member->min, member->max);
    if (member->kind == MEMBER_BOOL && kind == FLECK_NODE_BOOL)
        *(bool *)at = fleck_node_number(value, 0) != 0;
    else if (member->kind == MEMBER_NUMBER && kind == FLECK_NODE_NUMBER)
        *(double *)at = number;
    else if (member->kind == MEMBER_FLOAT && kind == FLECK_NODE_NUMBER)
        *(float *)at = (float)number;
    else if (member->kind == MEMBER_PATH && text)
        fleck_path_format(at, "%s", text);

    for (int i = 0; member->kind == MEMBER_CHOICE && text && member->choices[i]; i++)
        if (!strcmp(member->choices[i], text))
            *(int *)at = i;
}

void record_read(const fleck_node *node, const record_member *members, void *record)
{
    for (const record_member *member = members; member->path; member++)
        read_member(fleck_node_find(node, member->path), member, (char *)record + member->offset);
}

void record_write(fleck_node *node, const record_member *members, const void *record)
{
    for (const record_member *member = members; member->path; member++) {
        const void *at = (const char *)record + member->offset;
        switch (member->kind) {
        case MEMBER_BOOL:
            fleck_node_set_bool(node, member->path, *(const bool *)at);
            break;
        case MEMBER_NUMBER:
            fleck_node_set_number(node, member->path, *(const double *)at);
            break;
        case MEMBER_FLOAT:
            fleck_node_set_number(node, member->path, fleck_number_from_float(*(const float *)at));
            break;
        case MEMBER_CHOICE:
            fleck_node_set_text(node, member->path, member->choices[*(const int *)at]);
            break;
        case MEMBER_PATH:
            fleck_node_set_text(node, member->path, at);
            break;
        }
    }
}
