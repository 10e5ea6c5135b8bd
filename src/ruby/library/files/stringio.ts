import { asString, asText, type Library, type Methods, type RClass, str } from '../../api.js';
import { RStream, streamMethods, using } from '../../core/io/stream.js';

const methods: Methods<RStream> = {
  initialize: [
    0,
    2,
    (vm, self, [content = str(''), mode]) => {
      self.content = asString(vm, content);
      const access = mode == null ? (self.content.frozen ? 'r' : 'r+') : asText(vm, mode);
      self.setMode(vm, access);
      if (self.canWrite && self.content.frozen) throw vm.error('Errno::EACCES', 'Permission denied');
      if (access.startsWith('w')) self.replace(vm, Buffer.alloc(0));
      return null;
    },
  ],
  string: [0, 0, (_vm, self) => self.content],
  'string=': [
    1,
    1,
    (vm, self, [content]) =>
      Object.assign(self, { content: asString(vm, content), position: 0, lineNumber: 0 }).content,
  ],
  length: [0, 0, (_vm, self) => self.size],
};

const statics: Methods<RClass> = {
  open: [0, 2, (vm, self, args, block) => using(vm, vm.instantiate(self, args), block)],
};

export const stringioLibrary: Library = {
  definitions: {
    StringIO: {
      superclass: 'Object',
      includes: ['Enumerable'],
      allocate: () => new RStream(),
      methods: [streamMethods, methods],
      statics,
    },
  },
};
