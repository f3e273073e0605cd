# The mixed model that matches one row of differences.tsv. Run it with: Rscript model.R
# Its p-values are for this cell alone, whereas those of the table are corrected for all the cells.
library(lmerTest)

# The cell. Change these to fit another. An empty phone or speaker means all of them.
phone <- $phone
speaker <- $speaker
column <- $column
# The levels that are compared. The estimate is the first less the second.
pairs <- list($pairs)

# The columns of your study that the formula's names stand for, and those of them that are numbers.
meanings <- c($meanings)
numbers <- c($numbers)

script <- sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE))
folder <- if (length(script)) dirname(gsub("~+~", " ", script, fixed = TRUE)) else "."
tokens <- read.delim(
  file.path(folder, $file),
  colClasses = "character", na.strings = character(), check.names = FALSE, encoding = "UTF-8"
)
# Labels are matched byte by byte, so that the computer's language settings do not matter.
bytes <- function(texts) vapply(texts, function(text) paste(charToRaw(text), collapse = ""), "")
# A label that a spreadsheet would take for a formula is saved with an apostrophe before it.
is_label <- function(texts, label) bytes(texts) %in% bytes(c(label, paste0("'", label)))

tokens[["value"]] <- as.numeric(tokens[[which(is_label(names(tokens), column))]])
tokens <- tokens[!is.na(tokens[["value"]]), ]
if (phone != "") tokens <- tokens[is_label(tokens[["phone"]], phone), ]
if (speaker != "") tokens <- tokens[is_label(tokens[["speaker"]], speaker), ]
for (name in names(pairs)) {
  is_first <- is_label(tokens[[name]], pairs[[name]][1])
  is_second <- is_label(tokens[[name]], pairs[[name]][2])
  tokens[[name]] <- is_first - 0.5
  tokens <- tokens[is_first | is_second, ]
}
for (name in numbers) tokens[[name]] <- as.numeric(tokens[[name]]) - mean(as.numeric(tokens[[name]]))
for (name in names(meanings)) {
  # A term with one value in this cell cannot be fitted, and need not be.
  if (length(unique(tokens[[name]])) < 2) tokens[[name]] <- 0
}
options(contrasts = c("contr.sum", "contr.poly"))

tokens[["item"]] <- if ($has_phone_items) paste(tokens[["phone"]], tokens[["word"]]) else tokens[["word"]]
tokens[["speaker_item"]] <- paste(tokens[["speaker"]], tokens[["item"]])
tokens[["recording"]] <- paste(tokens[["speaker"]], tokens[["utterance"]])
count <- function(name) length(unique(tokens[[name]]))
# With two words or fewer, the finding is about just those words.
has_items <- count("item") > 2 && count("item") < nrow(tokens)
random <- c(
  if (count("speaker") > 1) paste0("(", $by_speaker, " | speaker)"),
  if (has_items) "(1 | item)",
  if (has_items && count("speaker") > 1 && count("speaker_item") < nrow(tokens)) "(1 | speaker_item)",
  if (count("recording") > count("speaker") && count("recording") < nrow(tokens)) "(1 | recording)"
)
formula <- as.formula(paste(c(paste("value ~", $fixed), random), collapse = " + "))
model <- if (length(random)) lmer(formula, tokens) else lm(formula, tokens)

print(meanings)
print(formula)
print(coef(summary(model)))
