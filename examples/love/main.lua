-- A campfire that follows the mouse. prepare.sh makes the folder that this runs from.
local fleck = require("fleck")
local C = fleck.C

local PIXELS_TO_A_METRE = 130

local world, fire

local function at(x, y)
  local transform = C.fleck_at(x, y, 0)
  transform.scale = C.fleck_xyz(PIXELS_TO_A_METRE, PIXELS_TO_A_METRE, PIXELS_TO_A_METRE)
  return transform
end

function love.load()
  local effects = fleck.load_bank("effects.bank")
  world = fleck.new_world()
  fire = C.fleck_play(world, effects.campfire, at(320, 420))
  love.graphics.setBackgroundColor(0.04, 0.05, 0.07)
end

function love.mousemoved(x, y)
  C.fleck_instance_move(world, fire, at(x, y))
end

function love.update(seconds)
  C.fleck_world_step(world, seconds)
end

function love.draw()
  fleck.draw(world)
end
