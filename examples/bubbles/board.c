#include "board.h"

#include <string.h>

SDL_FPoint board_place(int cell)
{
    const int row = cell / COLUMNS, half_balls = 2 * (cell % COLUMNS) + 1 + row % 2;
    return (SDL_FPoint){(float)half_balls * BALL / 2, ((float)row * 0.866F + 0.5F) * BALL};
}

// In widths of a ball.
static float distance(int cell, SDL_FPoint to)
{
    const float x = board_place(cell).x - to.x, y = board_place(cell).y - to.y;
    return SDL_sqrtf(x * x + y * y) / BALL;
}

void board_deal(board *balls)
{
    static const char layout[] = "0011221133"
                                 "0312203310"
                                 "2330011022"
                                 "21 000 331"
                                 "    3     ";
    for (int cell = 0; cell < CELLS; cell++)
        balls->color[cell] =
            cell < (int)strlen(layout) && layout[cell] != ' ' ? layout[cell] - '0' : EMPTY;
}

// Marks the balls that hang together with this one, of one colour or with EMPTY of any.
static int gather(const board *balls, int cell, int color, bool marked[CELLS])
{
    if (marked[cell] || balls->color[cell] == EMPTY ||
        (color != EMPTY && balls->color[cell] != color))
        return 0;
    int count = 1;
    marked[cell] = true;
    for (int other = 0; other < CELLS; other++)
        if (distance(other, board_place(cell)) < 1.1F)
            count += gather(balls, other, color, marked);
    return count;
}

static void remove_balls(board *balls, const bool marked[CELLS], bool popped)
{
    for (int cell = 0; cell < CELLS; cell++)
        if (balls->color[cell] != EMPTY && marked[cell] == popped) {
            balls->lose(balls->user, board_place(cell), balls->color[cell], popped);
            balls->color[cell] = EMPTY;
        }
}

bool board_catch(board *balls, SDL_FPoint shot, int color)
{
    bool touches = shot.y <= BALL / 2.0F;
    int nearest = CELLS - 1;
    for (int cell = 0; cell < CELLS; cell++)
        if (balls->color[cell] != EMPTY)
            touches |= distance(cell, shot) < 0.9F;
        else if (distance(cell, shot) < distance(nearest, shot))
            nearest = cell;
    if (!touches)
        return false;
    balls->color[nearest] = color;
    bool alike[CELLS] = {0}, attached[CELLS] = {0};
    if (gather(balls, nearest, color, alike) >= 3)
        remove_balls(balls, alike, true);
    // A ball in the last row loses the game, and then nothing is attached.
    const bool lost = nearest >= CELLS - COLUMNS && balls->color[nearest] != EMPTY;
    int left = 0;
    for (int cell = 0; cell < COLUMNS && !lost; cell++)
        left += gather(balls, cell, EMPTY, attached);
    remove_balls(balls, attached, false);
    if (!left)
        board_deal(balls);
    return true;
}
