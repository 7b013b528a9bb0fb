while os.clock() < 20 do end
