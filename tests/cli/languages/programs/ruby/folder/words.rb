def marked(word)
  "#{word} é"
end
