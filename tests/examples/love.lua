-- Put before the example's main.lua: plays it for a fixed time, and looks at its picture.

-- The number of bright, warm pixels, and their mean position.
local function find_flames(picture)
  local count, sum_x, sum_y = 0, 0, 0
  for y = 0, picture:getHeight() - 1 do
    for x = 0, picture:getWidth() - 1 do
      local red, _, blue = picture:getPixel(x, y)
      if red > 0.8 and red > blue + 0.2 then
        count, sum_x, sum_y = count + 1, sum_x + x, sum_y + y
      end
    end
  end
  return count, sum_x / count, sum_y / count
end

local function expect_fire_at(x, y)
  for _ = 1, 240 do
    love.update(1 / 60)
  end
  collectgarbage()

  local canvas = love.graphics.newCanvas()
  canvas:renderTo(function()
    love.graphics.clear(love.graphics.getBackgroundColor())
    love.draw()
  end)
  local picture = canvas:newImageData()
  picture:encode("png", "love.png")

  -- Flames rise, which on the screen is toward a lower y.
  local count, mean_x, mean_y = find_flames(picture)
  print(count .. " pixels of flame about " .. mean_x .. ", " .. mean_y)
  assert(count > 1500 and count < 30000)
  assert(math.abs(mean_x - x) < 20 and mean_y < y - 10 and mean_y > y - 150)
  assert(picture:getPixel(5, 5) < 0.1)
end

function love.run()
  love.load()
  expect_fire_at(320, 420)
  love.mousemoved(200, 400)
  expect_fire_at(200, 400)
  return function()
    return 0
  end
end

function love.errorhandler(message)
  print(debug.traceback(message))
  os.exit(1)
end
