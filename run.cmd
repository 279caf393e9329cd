@echo off
rem Starts scripts\launch.py with any Python 3. That script says what the arguments are, and does the rest.
setlocal
set starter="%PYTHON%"
if not defined PYTHON set starter=py -3
call %starter% -c "pass" >nul 2>&1 || set starter=python
call %starter% -c "pass" >nul 2>&1 || goto missing
%starter% "%~dp0scripts\launch.py" %*
exit /b %errorlevel%

:missing
set /p version=<"%~dp0.python-version"
echo Overfit Lab needs Python %version%. Install it, or set PYTHON to its path. 1>&2
exit /b 1
