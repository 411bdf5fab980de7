# frozen_string_literal: true

# Loaded into every Ruby process of a check. It makes minitest and RSpec write the lines which reports/records.ts reads.
# It requires nothing, since a gem that is loaded before Bundler may be another version than the project's.
module HiveWatch
  RECORDS = File.expand_path('../../../records/ruby', __dir__)

  def self.json(value)
    case value
    when Hash then "{#{value.compact.map { |key, each| "\"#{key}\":#{json(each)}" }.join(',')}}"
    when Array then "[#{value.map { |each| json(each) }.join(',')}]"
    else
      text = value.to_s.dup.force_encoding('UTF-8').scrub
      "\"#{text.gsub(/["\\\x00-\x1f]/) { |character| format('\u%04x', character.ord) }}\""
    end
  end

  # Only the first run is read, since a test may run the runner itself.
  def self.start(reporter)
    return if @reporter

    @reporter = reporter
    @out = File.open(File.join(RECORDS, "#{Process.pid}-#{Time.now.to_f}"), 'a').tap { |file| file.sync = true }
    ENV['RUBYOPT'] = ENV.fetch('RUBYOPT', '').sub('-rhive_watch', '')
    write(reporter, kind: 'begin', file: '')
  end

  def self.write(reporter, **record)
    @out.write("#{json(record)}\n") if reporter.equal?(@reporter)
  end

  module MinitestReporter
    def start(*)
      HiveWatch.start(self)
      super
    end

    def record(result)
      status = result.skipped? ? 'skipped' : result.passed? ? 'passed' : 'failed'
      # A spec's methods are numbered in the order of the file.
      titles = [result.klass, result.name.sub(/\Atest_\d{4}_/, '')]
      message = result.failures.map(&:message).join("\n") if status == 'failed'
      file = File.expand_path(result.source_location.first.to_s)
      HiveWatch.write(self, kind: 'test', file: file, titles: titles, status: status, message: message)
      super
    end

    def report(*)
      HiveWatch.write(self, kind: 'end')
      super
    end
  end

  module RSpecReporter
    def start(*)
      HiveWatch.start(self)
      super
    end

    def example_finished(example)
      result = example.execution_result
      titles = [*example.example_group.parent_groups.reverse.map(&:description), example.description]
      status = { passed: 'passed', failed: 'failed' }.fetch(result.status, 'skipped')
      file = File.expand_path(example.metadata[:rerun_file_path])
      HiveWatch.write(self, kind: 'test', file: file, titles: titles, status: status, message: result.exception&.message)
      super
    end

    def notify_non_example_exception(error, description)
      HiveWatch.start(self)
      HiveWatch.write(self, kind: 'broken', file: '', message: "#{description}\n#{error.class}: #{error.message}")
      super
    end

    def finish(*)
      super.tap { HiveWatch.write(self, kind: 'end') }
    end
  end

  WATCHERS = { 'Minitest::CompositeReporter' => MinitestReporter, 'RSpec::Core::Reporter' => RSpecReporter }.freeze
  NAME = Module.instance_method(:name)

  TracePoint.trace(:end) do |point|
    watcher = WATCHERS[NAME.bind_call(point.self)]
    point.self.prepend(watcher) if watcher
  end
end
