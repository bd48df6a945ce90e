// The rules of the bubble shooter. They know nothing of particles: they only say what was lost.
#ifndef BOARD_H
#define BOARD_H

#include <SDL.h>
#include <stdbool.h>

enum { BALL = 48, COLUMNS = 10, ROWS = 13, CELLS = COLUMNS * ROWS, COLORS = 4 };
enum { WIDTH = COLUMNS * BALL + BALL / 2, HEIGHT = 640, EMPTY = -1 };

typedef struct board {
    int color[CELLS]; // or EMPTY
    // Told of each ball that leaves: popped, or else left hanging from nothing.
    void (*lose)(void *user, SDL_FPoint place, int color, bool popped);
    void *user;
} board;

void board_deal(board *balls);
SDL_FPoint board_place(int cell);

// If a shot at this place touches the top or a ball, it sticks, and the result is true.
bool board_catch(board *balls, SDL_FPoint shot, int color);

#endif
