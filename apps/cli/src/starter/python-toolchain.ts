import { shellWord } from '#workspace';
import type { ProjectFiles, Toolchain } from './project-files.js';

type Groups = Record<string, unknown>;
interface PyProject {
  project: { 'optional-dependencies'?: Groups };
  'build-system': unknown;
  'dependency-groups': Groups;
}

const GENERATES = ['__pycache__/', '.venv/', '*.egg-info/'];
const PYTHON = '.venv/bin/python';
const MARKS = ['pyproject.toml', 'setup.py', 'Pipfile', 'manage.py', 'requirements.txt', 'pytest.ini'];
const REQUIREMENTS = ['*requirements*.txt', '{requirements,test,tests}/*.txt'];
const PYTEST = /(^|")pytest\b/m;

/**
 * Each checkout gets an environment of its own. The one that is active in the user's shell often has the project
 * installed as editable, so tests that ran there would import the main checkout's code.
 */
export function pythonToolchain(files: ProjectFiles): Toolchain | undefined {
  const file = files.find('uv.lock', 'poetry.lock', 'Pipfile.lock', ...MARKS);
  if (!file) return undefined;
  const project = files.toml<PyProject>('pyproject.toml');
  const extra = groupWithPytest(project.project?.['optional-dependencies']);
  const group = groupWithPytest(project['dependency-groups']);
  const declarations = files.matching(...MARKS, ...REQUIREMENTS, 'setup.cfg', '*/pyproject.toml');
  const namesPytest = declarations.some((path) => path === 'pytest.ini' || /pytest/.test(files.text(path)));
  const isDjango = !namesPytest && files.find('manage.py') !== undefined;
  const needsPytest = !namesPytest && !isDjango;
  const hasTests = !needsPytest || files.find('**/{test_*,*_test}.py');
  const found = (setup: string, pytest: string, python: string): Toolchain => ({
    file,
    setup,
    test: hasTests ? (isDjango ? `${python} manage.py test` : pytest) : undefined,
    generates: GENERATES,
  });
  const inVenv = (setup: string): Toolchain => found(setup, `${PYTHON} -m pytest`, PYTHON);

  if (file === 'uv.lock') {
    const option = group ? group !== 'dev' && `--group ${group}` : extra && `--extra ${extra}`;
    const members = files.text('pyproject.toml').includes('[tool.uv.workspace]') && '--all-packages';
    const pytest = `uv run ${needsPytest ? '--with pytest ' : ''}pytest`;
    return found(words('uv sync --frozen', members, option), pytest, 'uv run python');
  }
  // Poetry and Pipenv would install into the active environment.
  const alone = 'env -u VIRTUAL_ENV -u CONDA_PREFIX';
  const andPytest = needsPytest && `&& ${PYTHON} -m pip install pytest`;
  if (file === 'poetry.lock')
    return inVenv(
      words(alone, 'POETRY_VIRTUALENVS_IN_PROJECT=true poetry install', extra && `-E ${extra}`, andPytest),
    );
  if (file === 'Pipfile.lock')
    return inVenv(words(alone, 'PIPENV_VENV_IN_PROJECT=1 pipenv sync --dev', andPytest));

  const forTests = files.matching(...REQUIREMENTS).find((path) => PYTEST.test(files.text(path)));
  const lists = new Set([files.find('requirements.txt', 'requirements/{dev,local}.txt'), forTests]);
  const isPackage = project.project ?? project['build-system'] ?? files.find('setup.py');
  const usesGroup = !forTests && !extra && group;
  return inVenv(
    words(
      'python3 -m venv .venv &&',
      // `--group` came with pip 25.1.
      usesGroup && `${PYTHON} -m pip install --upgrade pip &&`,
      `${PYTHON} -m pip install`,
      Boolean(isPackage) && `-e ${extra && !forTests ? `'.[${extra}]'` : '.'}`,
      ...[...lists].map((path) => path && `-r ${shellWord(path)}`),
      usesGroup && `--group ${group}`,
      isDjango
        ? !isPackage && !files.find(...REQUIREMENTS) && 'django'
        : !(forTests ?? extra ?? group) && 'pytest',
    ),
  );
}

/** Of several groups that have pytest, the one that is named for tests has the least else. */
function groupWithPytest(groups: Groups = {}): string | undefined {
  const names = Object.keys(groups).filter(
    (name) => /^[\w.-]+$/.test(name) && PYTEST.test(JSON.stringify(groups[name])),
  );
  return names.find((name) => name.startsWith('test')) ?? names[0];
}

function words(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join(' ');
}
