// From SDL's events to ImGui and the shortcuts.
//
// ImGui sees input as one state a frame. So that a slow frame loses no click and mixes up no keys,
// each press and release gets a frame to itself, and the rest wait in SDL's queue.
#include "actions.h"
#include "app.h"
#include "backend.h"
#include "editor_state.h"

namespace
{

// Under a layout with no Latin letters, a key stands for the one in its place on an American
// keyboard.
void give_latin_key(SDL_Event &event)
{
    SDL_Keysym &key = event.key.keysym;
    if ((event.type != SDL_KEYDOWN && event.type != SDL_KEYUP) ||
        (key.sym != SDLK_UNKNOWN && key.sym < 0x80) || (key.sym & SDLK_SCANCODE_MASK))
        return;

    if (key.scancode >= SDL_SCANCODE_A && key.scancode <= SDL_SCANCODE_Z)
        key.sym = SDLK_a + (key.scancode - SDL_SCANCODE_A);
    else if (key.scancode == SDL_SCANCODE_LEFTBRACKET)
        key.sym = SDLK_LEFTBRACKET;
    else if (key.scancode == SDL_SCANCODE_RIGHTBRACKET)
        key.sym = SDLK_RIGHTBRACKET;
    else if (key.scancode == SDL_SCANCODE_2)
        key.sym = SDLK_2;
}

bool is_typing(const SDL_Event &event)
{
    const SDL_Keysym &key = event.key.keysym;
    return key.sym >= ' ' && key.sym < SDLK_DELETE && !(key.mod & (KMOD_CTRL | KMOD_GUI));
}

bool needs_own_frame(const SDL_Event &event)
{
    if (event.type == SDL_KEYDOWN || event.type == SDL_KEYUP)
        return !is_typing(event) || !ImGui::GetIO().WantTextInput;
    return event.type == SDL_MOUSEBUTTONDOWN || event.type == SDL_MOUSEBUTTONUP ||
           event.type == SDL_DROPFILE;
}

void press_key(Editor &editor, const SDL_KeyboardEvent &event)
{
    const SDL_Keycode key = event.keysym.sym;
    const bool control = event.keysym.mod & (KMOD_CTRL | KMOD_GUI);
    const std::string shortcut = std::string(control ? "Ctrl+" : "") +
                                 (event.keysym.mod & KMOD_SHIFT ? "Shift+" : "") +
                                 SDL_GetKeyName(key);
    editor.enter_pressed = (key == SDLK_RETURN || key == SDLK_KP_ENTER) && !event.repeat;
    editor.escape_pressed = key == SDLK_ESCAPE;
    const bool typing = ImGui::GetIO().WantTextInput;
    if (editor.dialog != Dialog::None || ImGui::IsAnyMouseDown())
        return;
    if (key == SDLK_DELETE) {
        editor.delete_pressed = !typing && !event.repeat; // for whatever the pointer is over
        return;
    }
    for (const Action &action : actions()) {
        const bool while_typing = !strcmp(action.menu, "File") || shortcut == "Ctrl+F";
        const bool repeats =
            key == SDLK_LEFT || key == SDLK_RIGHT || key == SDLK_z || key == SDLK_y;
        if (shortcut != action.shortcut || (typing && !while_typing) || (event.repeat && !repeats))
            continue;
        editor.ends_typing = typing; // so that what was typed is part of what is saved
        run_action(editor, action.label + (*action.label == '-'));
    }
}

void take_event(Editor &editor, const SDL_Event &event)
{
    ImGui_ImplSDL2_ProcessEvent(&event);
    switch (event.type) {
    case SDL_QUIT:
        editor.baking.cancelled = true;
        if (!editor.baking.running)
            run_action(editor, "Quit");
        break;
    case SDL_MOUSEMOTION:
        editor.pointer = {static_cast<float>(event.motion.x), static_cast<float>(event.motion.y)};
        break;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        if (event.type == SDL_MOUSEBUTTONDOWN && !ImGui::IsAnyMouseDown())
            // A new gesture, even if a text box is still active.
            selection_sync(&editor.selected, editor.doc, false, {});
        if (event.button.button <= SDL_BUTTON_RIGHT) {
            constexpr int indices[] = {0, ImGuiMouseButton_Left, ImGuiMouseButton_Middle,
                                       ImGuiMouseButton_Right};
            editor.buttons[indices[event.button.button]] = event.type == SDL_MOUSEBUTTONDOWN;
        }
        break;
    case SDL_KEYDOWN:
        press_key(editor, event.key);
        [[fallthrough]];
    case SDL_KEYUP:
        editor.modifiers = event.key.keysym.mod;
        break;
    case SDL_DROPFILE:
        if (editor.dialog == Dialog::None || editor.dialog == Dialog::Gallery)
            editor.deferred.emplace_back(
                [&editor, path = std::string(event.drop.file)] { take_drop(editor, path); });
        SDL_free(event.drop.file);
        break;
    default:
        break;
    }
}

} // namespace

bool read_input(Editor &editor)
{
    editor.delete_pressed = editor.enter_pressed = editor.escape_pressed = false;
    SDL_PumpEvents();
    bool any = false;
    SDL_Event event;
    while (SDL_PeepEvents(&event, 1, SDL_PEEKEVENT, SDL_FIRSTEVENT, SDL_LASTEVENT) == 1) {
        give_latin_key(event);
        const bool alone = needs_own_frame(event);
        if (alone && any)
            break;
        SDL_PeepEvents(&event, 1, SDL_GETEVENT, SDL_FIRSTEVENT, SDL_LASTEVENT);
        give_latin_key(event);
        take_event(editor, event);
        any = any || event.type != SDL_POLLSENTINEL;
        if (alone)
            break;
    }
    return any;
}

void apply_input([[maybe_unused]] const Editor &editor)
{
#if IMGUI_VERSION_NUM < 18700
    // This back end asks SDL for the state of the moment, which is ahead of the events taken.
    ImGuiIO &io = ImGui::GetIO();
    io.MousePos = editor.pointer;
    std::copy_n(editor.buttons, 3, io.MouseDown);
    io.KeyCtrl = editor.modifiers & KMOD_CTRL;
    io.KeyShift = editor.modifiers & KMOD_SHIFT;
    io.KeyAlt = editor.modifiers & KMOD_ALT;
#endif
}
