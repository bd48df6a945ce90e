// The inspector's cards: cards.cpp, and those of an emitter and of an effect.
#ifndef EDITOR_CARDS_H
#define EDITOR_CARDS_H

#include "rows.h"

struct Card {
    std::string place, title, summary;
    Icon symbol;
    bool open = true; // until the artist says otherwise
    // Its fields, by which a search finds it.
    std::vector<const fleck_table *> tables = {};
    FieldFilter wanted = nullptr;
    const NodeRef *enabled = nullptr; // gives it a switch in place of the icon
    bool marked = false;
    Target target = {}; // what its header copies
    std::function<void()> menu = nullptr, dragging = nullptr;
};

// Returns its rectangle, which is empty if a search leaves it out.
ImRect draw_card(Editor &editor, const Card &card, const std::function<void()> &body);
void heading(const Editor &editor, const char *words);
void comment_row(Editor &editor, const NodeRef &object);

void emitter_cards(Editor &editor);
void effect_cards(Editor &editor);
void part_cards(Editor &editor);

void add_module_button(Editor &editor, float width);
// What a search among the fields could add instead.
void addition_hints(Editor &editor);

#endif
