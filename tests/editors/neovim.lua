-- Follows the manual's lines for Neovim, with `scn` on PATH: nvim --clean --headless -l tests/editors/neovim.lua

local manual = table.concat(vim.fn.readfile("docs/guides/editors.md"), "\n")
assert(loadstring(manual:match("```lua\n(.-)```")))()

local function await(what, has_come)
  assert(vim.wait(60000, has_come, 20), "there is no " .. what)
end

local function text()
  return table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, false), "\n")
end

local file = vim.fn.tempname() .. ".scn"
local line = 'scenario "é😀" {grid "S.G";heuristic 0;expect expanded==2;expect cost==?}'
vim.fn.writefile({ line }, file)
vim.cmd.edit(file)

await("mismatch", function() return #vim.diagnostic.get(0, { severity = vim.diagnostic.severity.ERROR }) == 1 end)
local mismatch = vim.diagnostic.get(0, { severity = vim.diagnostic.severity.ERROR })[1]
assert(line:sub(mismatch.col + 1, mismatch.end_col) == "2", vim.inspect(mismatch))

await("hint", function() return #vim.lsp.inlay_hint.get({ bufnr = 0 }) == 1 end)
for _, title in ipairs({ "Fill in 2", "Put `count_goal false`" }) do
  local before = text()
  vim.lsp.buf.code_action({ apply = true, filter = function(action) return vim.startswith(action.title, title) end })
  await(title, function() return text() ~= before end)
end
vim.lsp.buf.format({ timeout_ms = 60000 })
local mended = 'scenario "é😀" { grid "S.G"; heuristic 0; count_goal false; expect expanded == 2; expect cost == 2 }'
assert(text() == mended, text())
await("end to the mismatches", function() return #vim.diagnostic.get(0) == 0 end)
print("Neovim: ok\n")
