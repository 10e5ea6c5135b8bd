import {
  asText,
  type Definitions,
  type Methods,
  type ModuleDefinition,
  type NativeMethod,
  type RException,
  str,
  toS,
  type VM,
} from '../api.js';

const ERRNO: Readonly<Record<string, readonly [number, string]>> = {
  EPERM: [1, 'Operation not permitted'],
  ENOENT: [2, 'No such file or directory'],
  ESRCH: [3, 'No such process'],
  EINTR: [4, 'Interrupted system call'],
  EIO: [5, 'Input/output error'],
  EBADF: [9, 'Bad file descriptor'],
  ECHILD: [10, 'No child processes'],
  EAGAIN: [11, 'Resource temporarily unavailable'],
  ENOMEM: [12, 'Cannot allocate memory'],
  EACCES: [13, 'Permission denied'],
  EBUSY: [16, 'Device or resource busy'],
  EEXIST: [17, 'File exists'],
  EXDEV: [18, 'Invalid cross-device link'],
  ENODEV: [19, 'No such device'],
  ENOTDIR: [20, 'Not a directory'],
  EISDIR: [21, 'Is a directory'],
  EINVAL: [22, 'Invalid argument'],
  EMFILE: [24, 'Too many open files'],
  ENOSPC: [28, 'No space left on device'],
  EROFS: [30, 'Read-only file system'],
  EPIPE: [32, 'Broken pipe'],
  EDOM: [33, 'Numerical argument out of domain'],
  ERANGE: [34, 'Numerical result out of range'],
  ENAMETOOLONG: [36, 'File name too long'],
  ENOTEMPTY: [39, 'Directory not empty'],
  ELOOP: [40, 'Too many levels of symbolic links'],
  ENOTSUP: [95, 'Operation not supported'],
  EADDRINUSE: [98, 'Address already in use'],
  EADDRNOTAVAIL: [99, 'Cannot assign requested address'],
  ENETDOWN: [100, 'Network is down'],
  ENETUNREACH: [101, 'Network is unreachable'],
  ECONNABORTED: [103, 'Software caused connection abort'],
  ECONNRESET: [104, 'Connection reset by peer'],
  ENOTCONN: [107, 'Transport endpoint is not connected'],
  ETIMEDOUT: [110, 'Connection timed out'],
  ECONNREFUSED: [111, 'Connection refused'],
  EHOSTDOWN: [112, 'Host is down'],
  EHOSTUNREACH: [113, 'No route to host'],
};

/** As in "No such file or directory @ rb_sysopen - /x", where `origin` is the C function that Ruby names. */
function messageOf(text: string, subject: string, origin: string | undefined): string {
  return `${text}${origin ? ` @ ${origin}` : ''} - ${subject}`;
}

export function systemError(vm: VM, code: string, subject: string, origin?: string): RException {
  return vm.error(`Errno::${code}`, messageOf(ERRNO[code][1], subject, origin));
}

function describedAs(text: string): NativeMethod<RException> {
  return [
    0,
    2,
    (vm, self, [subject = null, origin = null]) => {
      if (typeof subject === 'number' || typeof origin === 'number')
        throw vm.unsupported('SystemCallError.new with a number');
      self.message = str(subject === null ? text : messageOf(text, asText(vm, subject), toS(vm, origin)));
      return null;
    },
  ];
}

function errnoClass([number, text]: readonly [number, string]): ModuleDefinition {
  const methods: Methods<RException> = { errno: [0, 0, () => number], initialize: describedAs(text) };
  return { superclass: 'SystemCallError', methods, constants: { Errno: () => number } };
}

const systemCallMethods: Methods<RException> = { errno: [0, 0, () => null], initialize: describedAs('unknown error') };

export const errnoClasses = (): Definitions => ({
  SystemCallError: { superclass: 'StandardError', methods: systemCallMethods },
  Errno: {},
  ...Object.fromEntries(Object.entries(ERRNO).map(([name, entry]) => [`Errno::${name}`, errnoClass(entry)])),
});
