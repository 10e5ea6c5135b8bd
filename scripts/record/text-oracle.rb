# Answers the questions of test/text/questions.ts with real Ruby, one JSON array a line. See text.js.
%w[json yaml date scanf shellwords hocon].each { |name| require name }
$VERBOSE = nil
# Some nested loops that match nothing make Onigmo grow without end.
Process.setrlimit(:AS, 400 * 1024 * 1024)

def regex(source, flags)
  Regexp.new(source, { 'i' => 1, 'x' => 2, 'm' => 4 }.sum { |flag, bit| flags.include?(flag) ? bit : 0 })
end

def symbolized(options) = options.transform_keys(&:to_sym)

OPERATIONS = {
  'match' => ->(source, flags, text) { (m = regex(source, flags).match(text)) && [m.to_a, m.pre_match, m.named_captures] },
  'gsub' => ->(source, text, replacement) { text.gsub(regex(source, ''), replacement) },
  'split' => ->(source, is_regex, text, limit) { text.split(is_regex ? regex(source, '') : source, limit) },
  'regex text' => ->(source, flags) { [regex(source, flags).to_s, regex(source, flags).inspect, Regexp.escape(source)] },
  'inspect' => ->(text) { [text.inspect, text.to_sym.inspect] },
  'sprintf' => ->(text, *args) { format(text, *args.map { |arg| arg.is_a?(Hash) ? symbolized(arg) : arg }) },
  'strftime' => ->(text, seconds, offset) { Time.at(seconds, 12_345_678, :nsec, in: offset.zero? ? 'UTC' : offset).strftime(text) },
  'random' => lambda { |seed, count|
    random = Random.new(Integer(seed))
    [Array.new(3) { random.rand(Integer(count)) }, random.rand, random.bytes(5).bytes, random.rand(0.0..1.0)]
  },
  'to_i' => ->(text, radix) { text.to_i(radix) },
  'Integer' => ->(text, radix) { Integer(text, radix) },
  'to_f' => ->(text) { text.to_f },
  'Float' => ->(text) { Float(text) },
  'scanf' => ->(text, pattern) { text.scanf(pattern) },
  'shell' => ->(text) { [text.shellescape, text.shellsplit] },
  'crypt' => ->(password, salt) { password.crypt(salt) },
  'json load' => ->(text) { JSON.parse(text) },
  'json dump' => ->(value, pretty, options) { pretty ? JSON.pretty_generate(value, symbolized(options)) : JSON.generate(value, symbolized(options)) },
  'yaml load' => ->(text) { YAML.safe_load(text, permitted_classes: [Symbol], aliases: true) },
  'yaml dump' => ->(value, options) { value.to_yaml(symbolized(options)) },
  'yaml again' => ->(text) { YAML.unsafe_load(text).to_yaml },
  'hocon' => ->(text) { Hocon.parse(text) },
}.freeze

$stdin.each_line do |line|
  name, *args = JSON.parse(line)
  answer = begin
    OPERATIONS.fetch(name).call(*args).inspect
  rescue StandardError, SystemStackError, NoMemoryError => e
    # pupc words these itself, with a file and a line.
    name == 'hocon' || e.instance_of?(JSON::ParserError) ? 'error' : "error: #{e.message.sub(/\A(\(<unknown>\)|\d+): /, '')}"
  end
  puts JSON.generate(answer.dup.force_encoding('UTF-8').scrub)
end
