#include "testgen/infer/reading.h"

#include <algorithm>
#include <utility>

namespace gavel::infer {
namespace {

// For a sample that fits the layout.
class CellReader {
public:
    explicit CellReader(const Sample& sample) : sample_(sample) {}

    void block(const Layout& parts) {
        for (const Part& part : parts) {
            if (part.kind == Part::Kind::repeat) {
                repeat(part);
            } else if (part.kind == Part::Kind::either) {
                line(*std::ranges::find(part.parts, sample_.text_of(sample_.line(line_)[0]), &Part::lead));
            } else {
                line(part);
            }
        }
    }

    Reading reading;

private:
    void counted(const Count& count, const auto& round) {
        Counted made{last_cell_[count.first], {}};
        for (Integer left = count.value(values_); left > 0; --left) {
            made.starts.push_back(reading.cells.size());
            round();
        }
        made.starts.push_back(reading.cells.size());
        if (count.form == Count::Form::plus) reading.counted.push_back(std::move(made));
    }

    void repeat(const Part& part) {
        for_each_line(part.parts, [&](const Part& line, const Part*) {
            std::fill_n(next_index_.begin() + static_cast<std::ptrdiff_t>(line.slot), line.singles, 0);
        });
        counted(*part.count, [&] { block(part.parts); });
    }

    void line(const Part& part) {
        const std::span<const Token> tokens = sample_.line(line_++);
        std::size_t at = 0;
        const auto take = [&](std::size_t slot, std::size_t index) {
            reading.cells.push_back({slot, std::string(sample_.text_of(tokens[at])), tokens[at].value, index});
            ++at;
        };
        if (!part.lead.empty()) take(no_slot, 0);
        for (std::size_t slot = part.slot; slot < part.slot + part.singles; ++slot) {
            values_[slot] = tokens[at].value;
            last_cell_[slot] = reading.cells.size();
            take(slot, next_index_[slot]++);
        }
        std::size_t index = 0;
        if (part.count) counted(*part.count, [&] { take(part.slot + part.singles, index++); });
        reading.cells.push_back({.text = "\n"});
    }

    const Sample& sample_;
    std::size_t line_ = 0;
    SlotValues values_{};
    std::array<std::size_t, most_slots> last_cell_{};
    std::array<std::size_t, most_slots> next_index_{};
};

bool is_laid_out(const Layout& layout, const Sample& sample) {
    Place place{&sample};
    return walk_to_end(layout, place);
}

}  // namespace

Format::Format(const std::vector<Sample>& samples, std::shared_ptr<const Notation> notation)
    : notation_(std::move(notation)) {
    if (notation_) {
        layout_ = notation_->layout;
        return;
    }
    for (const int hidden : {0, 1, 2}) {
        counts_lines_ = hidden == 1;
        counts_tokens_ = hidden == 2;
        if (fit(samples)) return;
    }
    counts_lines_ = true;
    const auto count_in = [](std::size_t slot) { return Count{.form = Count::Form::plus, .first = slot}; };
    const Part any_line{.slot = 1, .singles = 1, .count = count_in(1)};
    layout_ = {{.singles = 1}, {.kind = Part::Kind::repeat, .count = count_in(0), .parts = {any_line}}};
}

bool Format::fit(const std::vector<Sample>& samples) {
    constexpr std::size_t most_searched = 24;
    constexpr int most_layouts = 6;
    std::vector<Sample> all;
    all.reserve(samples.size());
    for (const Sample& sample : samples) all.push_back(with_counts(sample));
    std::vector<Sample> searched;
    const std::size_t count = std::min(all.size(), most_searched);
    for (std::size_t at = 0; at < count; ++at) {
        const Sample& sample = all[at * all.size() / count];
        if (at == 0 || sample.text().size() <= kibibytes(16).count) searched.push_back(sample);
    }
    for (int layouts = 0; layouts < most_layouts; ++layouts) {
        std::optional<Layout> layout = find_layout(searched, Constants::may_count);
        if (!layout) return false;
        layout_ = std::move(*layout);
        const auto misfit = std::ranges::find_if(all, [&](const Sample& each) { return !is_laid_out(layout_, each); });
        if (misfit == all.end()) return true;
        searched.push_back(*misfit);
    }
    return false;
}

Sample Format::with_counts(const Sample& sample) const {
    if (!hides_counts()) return sample;
    std::string text;
    std::size_t lines = 0;
    for (; sample.has_tokens_from(lines); ++lines) {
        if (counts_tokens_) text += std::to_string(sample.line(lines).size());
        for (const Token& token : sample.line(lines)) text.append(" ").append(sample.text_of(token));
        text += '\n';
    }
    return Sample(counts_lines_ ? std::to_string(lines) + '\n' + text : text);
}

std::string Format::hidden_name(std::size_t slot) const {
    if (counts_lines_ && slot == 0) return "the number of lines";
    bool starts_line = false;
    for_each_line(layout_, [&](const Part& line, const Part*) {
        starts_line |= line.slot == slot && line.singles > 0 && line.lead.empty();
    });
    return counts_tokens_ && starts_line ? "the number of words in a line" : "";
}

std::optional<Reading> Format::read(std::string_view input) const {
    if (input.size() > largest_sample.count) return std::nullopt;
    const std::optional<std::string> lines = notation_ ? notation_->to_lines(input) : std::nullopt;
    if (notation_ && !lines) return std::nullopt;
    if (lines) input = *lines;
    const Sample sample = hides_counts() ? with_counts(Sample(input)) : Sample(input);
    if (!is_laid_out(layout_, sample)) return std::nullopt;
    CellReader reader(sample);
    reader.block(layout_);
    return std::move(reader.reading);
}

std::string Format::write(const Cells& cells) const {
    std::string text;
    bool starts_line = true;
    for (const Cell& cell : std::span(cells).subspan(counts_lines_ ? 2 : 0)) {
        if (std::exchange(starts_line, cell.ends_line()) && counts_tokens_) continue;
        if (!cell.ends_line() && !text.empty() && text.back() != '\n') text += ' ';
        text += cell.text;
    }
    if (notation_) return notation_->from_lines(text).value_or("");
    return text;
}

}  // namespace gavel::infer
