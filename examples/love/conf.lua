function love.conf(settings)
  settings.identity = "fleck-example"
  settings.window.title = "Fleck in LÖVE: the fire follows the mouse"
  settings.window.width, settings.window.height = 640, 480
  settings.modules.audio, settings.modules.sound = false, false
end
