import { type Library, MANY, type Methods, RArray, str } from '../../api.js';
import { capture, RStatus } from '../../core/io/process.js';

function capturing(outputs: (stdout: string, stderr: string) => string[]): Methods[string] {
  return [
    1,
    MANY,
    (vm, _self, args) => {
      const { stdout, stderr, status } = capture(vm, args);
      return new RArray([...outputs(stdout, stderr).map(str), new RStatus(status)]);
    },
  ];
}

const functions: Methods = {
  capture3: capturing((stdout, stderr) => [stdout, stderr]),
  capture2: capturing((stdout) => [stdout]),
  capture2e: capturing((stdout, stderr) => [stdout + stderr]),
};

export const open3Library: Library = { definitions: { Open3: { functions } } };
