# `puppet batch` compiles one node for each line of JSON, in one process whose environment stays cached, as on a server.
require 'json'
require 'puppet/application'

class Puppet::Application::Batch < Puppet::Application
  run_mode :server

  def main
    $stdout.sync = true
    environment = Puppet.lookup(:environments).get!('production')
    environment.each_plugin_directory { |folder| $LOAD_PATH << folder }
    $stdin.each_line { |line| puts JSON.generate(reply(JSON.parse(line), environment), max_nesting: false) }
  end

  def reply(request, environment)
    name = request['node']
    node = Puppet::Node.new(name, environment: environment)
    node.fact_merge(Puppet::Node::Facts.new(name, request['facts']))
    trusted = Puppet::Context::TrustedInformation.new('remote', name, {})
    node.trusted_data = trusted.to_h
    Puppet.override(current_environment: environment, trusted_information: trusted, rich_data: true) do
      catalog = Puppet::Parser::Compiler.compile(node).filter(&:virtual?)
      Puppet.override(loaders: environment.loaders) { { catalog: catalog.to_data_hash } }
    end
  rescue StandardError => e
    { error: { message: e.message } }
  end
end
