import { PupcError } from '../../base/errors.js';
import type { Source, Span } from '../../base/source.js';
import { spellingHint } from '../../base/spelling.js';
import type { PuppetFunction } from '../../calls/context.js';
import { missingModuleHint } from '../../environment/missing-modules.js';
import { type FunctionFile, nearestFunction } from '../../environment/name-rules.js';
import { builtinNames, findBuiltin } from '../../functions/index.js';
import { findStdlibFunction, stdlibFunctionNames } from '../../functions/stdlib/index.js';
import { removedFromStdlibHint } from '../../functions/stdlib/removed.js';
import { checkModuleManifest, type FunctionDefinition, type Program, parseManifest } from '../../syntax/index.js';
import { plainName, withoutRoot } from '../../syntax/names.js';
import { LanguageFunction } from '../closures.js';
import type { Run, Stub } from '../run.js';
import { droppedStdlibHint, fromBuiltinStdlib } from './builtin-stdlib.js';
import { singleDefinition } from './single-definition.js';

/** The functions of one compile. */
export class Functions {
  private readonly known = new Map<string, PuppetFunction>();
  /** For a name that several modules have: what each calling file gets. */
  private readonly contested = new Map<string, Map<Source | undefined, PuppetFunction>>();
  private readonly inline = new Map<string, LanguageFunction>();
  private readonly byPath = new Map<string, PuppetFunction>();

  constructor(
    private readonly run: Run,
    private readonly stubs: ReadonlyMap<string, Stub> | undefined,
  ) {}

  /** A function in a manifest. */
  define(definition: FunctionDefinition): void {
    const name = definition.name.toLowerCase();
    if (this.inline.has(name)) {
      const message = `Attempt to redefine entity 'http://puppet.com/2016.1/runtime/function/${name}'.`;
      throw new PupcError(message, { errorCode: 'redefinition', span: definition, place: {} });
    }
    this.inline.set(name, new LanguageFunction(definition, this.run));
    this.run.reuse?.refuseEvenInLoading('a new function');
    this.known.clear();
    this.contested.clear();
  }

  /** `caller` matters only where several modules have a function of the name. */
  find(written: string, caller?: Span): PuppetFunction | undefined {
    const known = this.known.get(written);
    const { reuse } = this.run;
    if (!reuse) return known ?? this.seek(written, caller);
    const found = known ?? reuse.loading(() => this.seek(written, caller));
    if (!known && this.contested.has(written)) reuse.refuseEvenInLoading('a function that several modules have');
    reuse.noteFunction(written, found);
    return found;
  }

  private seek(written: string, caller: Span | undefined): PuppetFunction | undefined {
    const chosen = this.contested.get(written)?.get(caller?.source);
    if (chosen) return chosen;
    const name = plainName(written);
    const stub = this.stubs?.get(name);
    const found = stub ? this.stubbed(name, stub) : this.load(name, caller, withoutRoot(written));
    const files = found && !findBuiltin(name) ? this.run.codebase.functionFiles(name) : [];
    const isContested = found && files.some(({ module }) => module !== files[0].module);
    if (isContested) this.contested.set(written, (this.contested.get(written) ?? new Map()).set(caller?.source, found));
    else if (found) this.known.set(written, found);
    return found;
  }

  hintFor(name: string): string | undefined {
    const { codebase, environment } = this.run;
    if (!environment.module('stdlib') && findStdlibFunction(name))
      return droppedStdlibHint(this.run) ?? missingModuleHint(environment, 'stdlib', true);
    const removed = removedFromStdlibHint(name);
    if (removed) return removed;
    const candidates = [...builtinNames(), ...codebase.names.functionNamesNear(name), ...this.inline.keys()];
    if (!environment.module('stdlib')) candidates.push(...stdlibFunctionNames());
    return spellingHint(name, candidates) ?? missingModuleHint(environment, name);
  }

  private stubbed(name: string, stub: Stub): PuppetFunction {
    return {
      name,
      isStub: true,
      call: (context, args, block) => {
        const result = stub(args);
        if (result !== undefined) return this.run.identities.borrow(result);
        const real = this.load(name, context.span);
        if (real) return real.call(context, args, block);
        throw new PupcError(`No stub of '${name}' takes these arguments, and there is no such function`);
      },
    };
  }

  /** Only Puppet's autoloader heeds the case in which the name is `written`. */
  private load(name: string, caller: Span | undefined, written = name): PuppetFunction | undefined {
    const found = this.inline.get(name) ?? this.adapted(findBuiltin(name, this.run.isOpenVox));
    if (found) return found;
    const files = this.run.codebase.functionFiles(name);
    if (files.length === 0) {
      const registered = this.run.plugins.registeredFunction(
        written,
        this.run.codebase.names.strayFunctionFile(written)?.path,
      );
      return registered ?? this.adapted(fromBuiltinStdlib(this.run, findStdlibFunction, name));
    }
    const file =
      files.length === 1 ? files[0] : nearestFunction(files, caller && this.run.codebase.moduleOf(caller.source.path));
    const loaded = this.byPath.get(file.path) ?? this.loadFile(name, file);
    this.byPath.set(file.path, loaded);
    return loaded;
  }

  private adapted(builtin: PuppetFunction | undefined): PuppetFunction | undefined {
    const { surroundings } = this.run.setup;
    return builtin && surroundings ? surroundings.adapt(builtin) : builtin;
  }

  private loadFile(name: string, { path, api, module }: FunctionFile): PuppetFunction {
    const { run } = this;
    if (api !== 'puppet') return run.plugins.loadFunction(name, path, api);
    const program = run.host.files.parsed(parseManifest, path) as Program;
    run.reportSyntaxWarnings(program.warnings);
    if (module) checkModuleManifest(program, name);
    return new LanguageFunction(singleDefinition(program, 'functionDefinition', name), run);
  }
}
